// Drawings of amounts. Each also says in words what it shows, for screen readers.
#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "tools/system/health/recording.h"
#include "ui/kit/widgets.h"

namespace deskgate::ui {

// One metric over time. Under the pointer it names the processes behind a sample.
class Chart final : public QFrame {
 public:
  using Metric = tools::system::Metric;
  using Sample = tools::system::Sample;

  struct Span {
    std::int64_t from = 0;
    std::int64_t to = 1;
    // The label of a second on the axis.
    std::function<std::string(std::int64_t)> name;
  };

  // `lines` is its height, in lines of text.
  Chart(Metric metric, int lines);

  // Each of `marked`, which are seconds, gets a numbered dot.
  void set(std::vector<Sample> samples, Span span, std::string_view headline,
           std::vector<std::int64_t> marked = {});

 private:
  class Plot;

  Text* headline_ = new Text("", Text::Look::muted);
  Plot* plot_;
};

std::string_view title_of(tools::system::Metric metric);
// "45%", "12 MB/s".
std::string value_text(tools::system::Metric metric, std::int64_t value);
// "ffmpeg 180%, node 12%", safe to show.
std::string culprits_text(tools::system::Metric metric, const tools::system::Reading& reading);

// A titled list of shares. With none, it hides.
class Bars final : public QWidget {
 public:
  // Its texts must be safe to show.
  struct Bar {
    std::string label;
    std::string amount;
    // From 0 to 1.
    double share = 0;
    bool warns = false;
    // If set, the row has a link that passes this to `follow`.
    std::string link;

    bool operator==(const Bar&) const = default;
  };

  explicit Bars(std::string_view heading, std::function<void(const std::string&)> follow = {});

  void set(std::vector<Bar> bars);

 private:
  QWidget* row_of(const Bar& bar) const;

  const std::function<void(const std::string&)> follow_;
  QFrame* list_ = box();
  std::vector<Bar> bars_;
  std::vector<QWidget*> rows_;
};

// From the `disks` of a health report.
std::vector<Bars::Bar> disk_bars(const json::array& disks);

}  // namespace deskgate::ui
