#include <QElapsedTimer>

#include "base/size.h"
#include "base/text.h"
#include "tools/system/health/health.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/shared/report.h"
#include "ui/panel/chart.h"
#include "ui/panel/fetcher.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using namespace tools::system;

// The machine is watched only while the page shows.
class HealthView {
 public:
  explicit HealthView(Page& page)
      : health_(page.context.services.health),
        fetcher_(page.context.actions),
        findings_(page.add_section({"", "", "Nothing stands out."})) {
    page.layout.addWidget(facts_);
    for (const Metric metric : kMetrics) page.layout.addWidget(charts_.emplace_back(new Chart(metric, 5)));
    for (Bars* bars : {by_cpu_, by_memory_, disks_}) page.layout.addWidget(bars);
    next_.setSingleShot(true);
    QObject::connect(&next_, &QTimer::timeout, [this] { fetch(); });
    opened_.start();
    fetch();
  }

 private:
  static constexpr std::int64_t kSecondsShown = 60;

  void fetch() {
    fetcher_.fetch([&health = health_](const Watcher& /*watcher*/) { return health.report(); },
                   [this](const json::value& report) {
                     show(report);
                     next_.start(1750ms);
                   },
                   [this](const std::string& trouble) { facts_->set(visible(trouble)); });
  }

  void show(const json::value& report) {
    std::vector<Row> rows;
    for (const json::value& finding : list_at(report, "/findings")) {
      rows.push_back({.key = std::to_string(rows.size()),
                      .title = visible(finding.as_string()),
                      .status = "Warning",
                      .status_warns = true});
    }
    findings_->set(std::move(rows));
    facts_->set(facts_in(report));
    draw(report);

    const auto consumers = [&](const char* list, Metric metric, const char* field, std::int64_t whole) {
      std::vector<Bars::Bar> bars;
      for (const json::value& one : list_at(report, list)) {
        const std::int64_t amount = number_at(one, field);
        bars.push_back({visible(text_at(one, "/name")),
                        metric == Metric::cpu ? fmt::format("{}% of a core", amount) : size_text(amount),
                        static_cast<double>(amount) / static_cast<double>(whole)});
      }
      return bars;
    };
    by_cpu_->set(consumers("/top_cpu", Metric::cpu, "/cpu_percent", 100 * number_at(report, "/cpu/cores")));
    by_memory_->set(
        consumers("/top_memory", Metric::memory, "/memory_bytes", number_at(report, "/memory/total_bytes")));
    disks_->set(disk_bars(list_at(report, "/disks")));
  }

  void draw(const json::value& report) {
    const std::int64_t now = (opened_.elapsed() + 250) / 1000;
    samples_.push_back(
        {now,
         {Reading{number_at(report, "/cpu/percent")}, Reading{number_at(report, "/memory/percent")},
          Reading{number_at(report, "/disk_bytes_per_sec")}}});
    std::erase_if(samples_, [&](const Sample& sample) { return sample.second < now - kSecondsShown; });
    const auto ago = [now](std::int64_t second) {
      return second == now ? "now" : duration_text(now - second) + " ago";
    };
    const std::array wholes{" of " + count_of(number_at(report, "/cpu/cores"), "core"),
                            " of " + size_text(number_at(report, "/memory/total_bytes")), std::string()};
    for (std::size_t at = 0; at < kMetrics.size(); ++at) {
      charts_[at]->set(samples_, {now - kSecondsShown, now, ago},
                       value_text(kMetrics.at(at), samples_.back().readings.at(at).value) + wholes.at(at));
    }
  }

  static std::string facts_in(const json::value& report) {
    const auto fact = [&](const char* pointer, std::string_view form, const char* absent) {
      return number_at(report, pointer) > 0 ? fmt::format(fmt::runtime(form), number_at(report, pointer))
                                            : absent;
    };
    const auto has = [&](const char* part) { return !report.at(part).is_null(); };
    return dotted({"Up for " + duration_text(number_at(report, "/uptime_sec")),
                   fmt::format("Load {:.2f}", report.at("load").at(0).as_double()),
                   has("swap") ? fact("/swap/percent", "Swap {}% used", "Swap unused") : "No swap",
                   has("battery") ? fact("/battery/percent", "Battery {}%", "Battery empty") : "No battery",
                   fact("/temperatures/0/celsius", "{} °C", "No temperature sensor")});
  }

  Health& health_;
  Fetcher fetcher_;
  Section* findings_;
  Text* facts_ = new Text("Measuring…", Text::Look::muted);
  std::vector<Chart*> charts_;
  Bars* by_cpu_ = new Bars("Using the most CPU");
  Bars* by_memory_ = new Bars("Using the most memory");
  Bars* disks_ = new Bars("Disks");
  std::vector<Sample> samples_;
  QElapsedTimer opened_;
  QTimer next_;
};

}  // namespace

Refresh health_page(Page& page) {
  return [view = std::make_shared<HealthView>(page)](const gate::Overview& /*overview*/) {};
}

}  // namespace deskgate::ui
