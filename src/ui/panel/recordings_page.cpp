#include "base/text.h"
#include "tools/system/health/recorder.h"
#include "tools/system/shared/report.h"
#include "ui/panel/chart.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using namespace tools::system;

class RecordingsView {
 public:
  explicit RecordingsView(Page& page)
      : recorder_(page.context.services.recorder),
        scroll_to_top_(page.scroll_to_top),
        start_(page.add_section({})) {
    for (const Metric metric : kMetrics) {
      charts_.push_back(new Chart(metric, 6));
      peaks_.push_back(new Text("", Text::Look::small));
      drawing_->layout()->addWidget(column({charts_.back(), peaks_.back()}, 6));
    }
    page.layout.addWidget(drawing_);
    list_ = page.add_section({"All recordings", "", "None yet. Start one here, or ask an agent to."});
    QObject::connect(&tick_, &QTimer::timeout,
                     [this, &actions = page.context.actions] { actions.attempt([this] { refresh(); }); });
  }

  void refresh() {
    const std::optional<std::int64_t> running = recorder_.running();
    const std::vector<Recording> all = recorder_.list();
    running ? tick_.start(1s) : tick_.stop();
    start_->set({starter(running)});

    auto chosen = std::ranges::find(all, chosen_, &Recording::id);
    if (chosen == all.end()) chosen = all.begin();
    drawing_->setHidden(all.empty());
    if (!all.empty()) draw(*chosen);
    std::vector<Row> rows;
    rows.reserve(all.size());
    for (const Recording& recording : all) rows.push_back(row_of(recording, recording.id == chosen->id));
    list_->set(std::move(rows));
  }

 private:
  template <class Job>
  Actions::Job then_refresh(Job job) {
    return [this, job] {
      job();
      refresh();
    };
  }

  Row starter(std::optional<std::int64_t> running) {
    if (running) {
      return {.key = "stop",
              .title = "A recording is running",
              .controls = {{"Stop", then_refresh([this, running] { recorder_.stop(*running); })}}};
    }
    Row row{.key = "start",
            .title = "Record",
            .subtitle = "CPU, memory and disk activity, with the processes behind them"};
    for (const std::int64_t seconds : {300, 3'600, 28'800}) {
      row.controls.push_back({duration_text(seconds), then_refresh([this, seconds] {
                                chosen_ = recorder_.start("The panel", seconds);
                              })});
    }
    return row;
  }

  Row row_of(const Recording& recording, bool is_drawn) {
    const std::int64_t id = recording.id;
    const auto choose = [this, id] {
      chosen_ = id;
      scroll_to_top_();
    };
    return {.key = std::to_string(id),
            .title = fmt::format("Recording {}", id),
            .subtitle = dotted({when(recording.started), duration_text(recording.recorded_seconds),
                                visible(recording.origin)}),
            .status = in_words(name_of(recording.course)),
            .controls = {
                {"Show", then_refresh(choose), Control::Shape::choice, is_drawn},
                {"Delete", then_refresh([this, id] { recorder_.erase(id); }), Control::Shape::destructive}}};
  }

  void draw(const Recording& recording) {
    const std::pair state(recording.id, recording.recorded_seconds);
    if (std::exchange(drawn_, state) == state) return;
    heading_->set(dotted({fmt::format("Recording {}", recording.id), when(recording.started)}));
    const std::vector<Sample> samples = recorder_.samples(recording.id);
    const auto clock = [started = recording.started](std::int64_t second) {
      return when(started + std::chrono::seconds(second));
    };
    for (std::size_t at = 0; at < kMetrics.size(); ++at) {
      const Metric metric = kMetrics.at(at);
      std::vector<std::int64_t> marked;
      std::string legend;
      for (const Sample* peak : peaks_of(samples, metric)) {
        marked.push_back(peak->second);
        legend +=
            fmt::format("{}{}. {}", legend.empty() ? "" : "\n", marked.size(),
                        dotted({value_text(metric, peak->of(metric).value) + " at " + clock(peak->second),
                                culprits_text(metric, peak->of(metric))}));
      }
      peaks_[at]->set(legend);
      peaks_[at]->setHidden(legend.empty());
      charts_[at]->set(
          samples, {0, std::max<std::int64_t>(recording.recorded_seconds, 2), clock},
          samples.empty() ? "No samples" : "Average " + value_text(metric, average_of(samples, metric)),
          marked);
    }
  }

  Recorder& recorder_;
  const std::function<void()> scroll_to_top_;
  Section* start_;
  Text* heading_ = new Text("", Text::Look::strong);
  QWidget* drawing_ = column({heading_}, 12);
  std::vector<Chart*> charts_;
  std::vector<Text*> peaks_;
  Section* list_ = nullptr;
  // The newest is drawn until another is chosen.
  std::int64_t chosen_ = 0;
  std::pair<std::int64_t, std::int64_t> drawn_;
  QTimer tick_;
};

}  // namespace

Refresh recordings_page(Page& page) {
  return [view = std::make_shared<RecordingsView>(page)](const gate::Overview& /*overview*/) {
    view->refresh();
  };
}

}  // namespace deskgate::ui
