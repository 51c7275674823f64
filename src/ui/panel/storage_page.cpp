#include "base/text.h"
#include "tools/system/health/health.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/storage/storage.h"
#include "ui/panel/chart.h"
#include "ui/panel/fetcher.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using namespace tools::system;

class StorageView {
 public:
  explicit StorageView(Page& page)
      : storage_(page.context.services.storage),
        of_disks_(page.context.actions),
        of_folder_(page.context.actions),
        of_models_(page.context.actions) {
    page.layout.addWidget(disks_);
    place_ = page.add_section({});
    for (Bars* bars : {folders_, files_, caches_, models_}) page.layout.addWidget(bars);
    const auto news_in = [](Bars* bars) {
      return [bars](const std::string& news) { bars->set({{visible(news)}}); };
    };
    of_disks_.fetch(
        [&health = page.context.services.health](const Watcher& /*watcher*/) { return health.disks(); },
        [this](const json::value& disks) { disks_->set(disk_bars(disks.as_array())); }, news_in(disks_));
    of_models_.fetch(
        [&storage = storage_](const Watcher& watcher) { return storage.ai_space(kListed, watcher); },
        [this](const json::value& report) { models_->set(bars_of(report, "/items")); }, news_in(models_));
    enter("~");
  }

 private:
  static constexpr std::int64_t kListed = 8;

  void enter(const std::string& path) {
    trail_.push_back(path);
    for (Bars* bars : {folders_, files_, caches_}) bars->set({});
    say(path, "Measuring…");
    of_folder_.fetch([&storage = storage_,
                      path](const Watcher& watcher) { return storage.measure(path, kListed, watcher); },
                     [this](const json::value& report) { show(report); },
                     [this, path](const std::string& news) { say(path, news); });
  }

  void say(const std::string& path, const std::string& news) {
    Row row{.key = "place", .title = visible(path), .subtitle = visible(news)};
    if (trail_.size() > 1) {
      row.controls.push_back({"Back", [this] {
                                const std::string outer = trail_.at(trail_.size() - 2);
                                trail_.resize(trail_.size() - 2);
                                enter(outer);
                              }});
    }
    place_->set({row});
  }

  void show(const json::value& report) {
    const auto uncounted = [&](const char* count, std::string_view noun) {
      return number_at(report, count) > 0 ? count_of(number_at(report, count), noun) + " not counted" : "";
    };
    say(text_at(report, "/path"), dotted({fmt::format("{} in {}", text_at(report, "/size"),
                                                      count_of(number_at(report, "/file_count"), "file")),
                                          uncounted("/unreadable/count", "unreadable folder"),
                                          uncounted("/other_mounts/count", "other mount")}));
    folders_->set(bars_of(report, "/folders"));
    files_->set(bars_of(report, "/files"));
    caches_->set(bars_of(report, "/caches"));
  }

  // As shares of the report's total.
  static std::vector<Bars::Bar> bars_of(const json::value& report, std::string_view list) {
    std::vector<Bars::Bar> bars;
    for (const json::value& item : list_at(report, list)) {
      const Path path = text_at(item, "/path");
      const std::string label = path.empty() ? dotted({text_at(item, "/name"), text_at(item, "/source")})
                                             : path.lexically_relative(text_at(report, "/path")).string();
      bars.push_back({.label = visible(label),
                      .amount = text_at(item, "/size"),
                      .share = static_cast<double>(number_at(item, "/bytes")) /
                               static_cast<double>(std::max<std::int64_t>(number_at(report, "/bytes"), 1)),
                      .link = list == "/folders" ? path : ""});
    }
    return bars;
  }

  const Storage& storage_;
  Fetcher of_disks_;
  Fetcher of_folder_;
  Fetcher of_models_;
  Bars* disks_ = new Bars("Disks");
  Section* place_ = nullptr;
  Bars* folders_ = new Bars("Largest folders", [this](const std::string& path) { enter(path); });
  Bars* files_ = new Bars("Largest files");
  Bars* caches_ = new Bars("Caches and build folders");
  Bars* models_ = new Bars("Models and agents");
  // From the home folder to the one that is shown.
  std::vector<std::string> trail_;
};

}  // namespace

Refresh storage_page(Page& page) {
  return [view = std::make_shared<StorageView>(page)](const gate::Overview& /*overview*/) {};
}

}  // namespace deskgate::ui
