#include <set>

#include "base/text.h"
#include "tools/system/storage/bin.h"
#include "ui/panel/open_folder.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

// Only the entries in view are ever read, so a long History costs no more than a short one.
class HistoryView {
 public:
  explicit HistoryView(Page& page)
      : context_(page.context),
        entries_(
            page.add_section({"What changed something", "Reads are not listed. The audit log has every call.",
                              "Nothing has been changed yet."})) {
    auto* pager = new QWidget;
    auto* line = new QHBoxLayout(pager);
    line->setContentsMargins({});
    line->addWidget(newer_);
    line->addStretch();
    line->addWidget(older_);
    page.layout.addWidget(pager);

    const auto turn = [this, context = page.context, scroll_to_top = page.scroll_to_top](bool back_in_time) {
      back_in_time ? turns_.push_back(last_id_) : turns_.pop_back();
      context.actions.attempt([this] { refresh(); });
      scroll_to_top();
    };
    QObject::connect(newer_, &QPushButton::clicked, [turn] { turn(false); });
    QObject::connect(older_, &QPushButton::clicked, [turn] { turn(true); });
  }

  void refresh() {
    constexpr std::size_t kPerPage = 25;
    newer_->setHidden(turns_.empty());
    auto entries =
        context_.controls.history(turns_.empty() ? std::nullopt : std::optional(turns_.back()), kPerPage + 1);
    older_->setHidden(entries.size() <= kPerPage);
    entries.resize(std::min(entries.size(), kPerPage));
    std::vector<Row> rows;
    for (const gate::HistoryEntry& entry : entries) {
      rows.push_back(row_of(entry));
      last_id_ = entry.id;
    }
    entries_->set(std::move(rows));
  }

 private:
  using Bin = tools::system::Bin;

  // Deleting a large folder takes a while.
  Actions::Job settle(std::string (Bin::*how)(std::int64_t, std::string_view), std::int64_t id) const {
    return [context = context_, how, id] {
      context.actions.attempt_in_background(
          [&bin = context.services.bin, how, id] { (bin.*how)(id, "The panel"); });
    };
  }

  Row row_of(const gate::HistoryEntry& entry) {
    constexpr std::size_t kFoldAfter = 300;
    const std::string whole = visible(entry.target);
    Row row{
        .key = std::to_string(entry.id),
        .title = visible(entry.title),
        .subtitle = unfolded_.contains(entry.id) ? whole : shorten(whole, kFoldAfter),
        .aside = dotted({visible(entry.origin), when(entry.time)}),
        .status = entry.outcome.empty() ? "No end recorded" : shorten(visible(entry.outcome), kFoldAfter)};
    if (const json::value* folder = entry.data.if_contains("folder");
        folder != nullptr && folder->is_string()) {
      row.controls.push_back(
          {"Open folder", std::bind_front(open_folder, std::string(folder->get_string()))});
    }
    if (Bin::is_open(entry)) {
      row.controls.push_back({"Put Back", settle(&Bin::put_back, entry.id)});
      row.controls.push_back({.label = "Delete for good",
                              .effect = settle(&Bin::delete_for_good, entry.id),
                              .shape = Control::Shape::destructive,
                              .needs_person = true});
    }
    if (row.subtitle != whole) {
      row.controls.push_back({"Show all", [this, id = entry.id] {
                                unfolded_.insert(id);
                                refresh();
                              }});
    }
    return row;
  }

  const Context context_;
  Section* entries_;
  QPushButton* newer_ = button("Newer");
  QPushButton* older_ = button("Older");
  // The last id of each page before this one.
  std::vector<std::int64_t> turns_;
  std::int64_t last_id_ = 0;
  std::set<std::int64_t> unfolded_;
};

}  // namespace

Refresh history_page(Page& page) {
  return
      [view = std::make_shared<HistoryView>(page)](const gate::Overview& /*overview*/) { view->refresh(); };
}

}  // namespace deskgate::ui
