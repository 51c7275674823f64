#include "ui/panel/chart.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include "base/failure.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/system/shared/json_path.h"
#include "ui/kit/theme.h"

namespace deskgate::ui {
namespace {

using tools::system::Metric;

// The top of the axis: a round number that holds every value.
std::int64_t ceiling_of(Metric metric, const std::vector<Chart::Sample>& samples) {
  if (metric != Metric::disk) return 100;
  std::int64_t most = 0;
  for (const Chart::Sample& sample : samples) most = std::max(most, sample.of(metric).value);
  for (std::int64_t power = 1'000'000;; power *= 10) {
    for (const std::int64_t step : {1, 2, 4}) {
      if (step * power >= most) return step * power;
    }
  }
}

class Gauge final : public QWidget {
 public:
  Gauge(double share, bool warns) : share_(std::clamp(share, 0.0, 1.0)), warns_(warns) { setFixedHeight(6); }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors().line);
    painter.drawRoundedRect(rect(), 3, 3);
    painter.setBrush(warns_ ? colors().warning : colors().accent);
    painter.drawRoundedRect(QRectF(0, 0, width() * share_, height()), 3, 3);
  }

  const double share_;
  const bool warns_;
};

}  // namespace

class Chart::Plot final : public QWidget {
 public:
  Plot(Metric metric, int lines, Text& headline) : metric_(metric), headline_(headline) {
    setFixedHeight(lines * fontMetrics().height());
    setMouseTracking(true);
    setAccessibleName(to_qt(fmt::format("Chart of {}", title_of(metric))));
  }

  void set(std::vector<Sample> samples, Span span, std::string_view summary,
           std::vector<std::int64_t> marked) {
    samples_ = std::move(samples);
    span_ = std::move(span);
    summary_ = summary;
    marked_ = std::move(marked);
    ceiling_ = ceiling_of(metric_, samples_);
    setAccessibleDescription(to_qt(summary));
    point_at(pointer_);
  }

 private:
  QRectF area() const {
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("400 MB/s") + 8, line * 0.6, -line * 0.6,
                                   -line * 1.4);
  }

  QPointF place_of(std::int64_t second, std::int64_t value) const {
    const QRectF box = area();
    const auto share = [](std::int64_t part, std::int64_t whole) {
      return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
    };
    return {box.left() + (box.width() * share(second - span_.from, span_.to - span_.from)),
            box.bottom() - (box.height() * share(value, ceiling_))};
  }
  QPointF place_of(const Sample& sample) const { return place_of(sample.second, sample.of(metric_).value); }

  const Sample* pointed() const {
    if (!pointer_ || samples_.empty()) return nullptr;
    return &*std::ranges::min_element(
        samples_, {}, [&](const Sample& sample) { return std::abs(place_of(sample).x() - *pointer_); });
  }

  void point_at(std::optional<double> x) {
    pointer_ = x;
    const Sample* sample = pointed();
    headline_.set(sample == nullptr
                      ? summary_
                      : fmt::format("{} at {}  {}", value_text(metric_, sample->of(metric_).value),
                                    span_.name(sample->second), culprits_text(metric_, sample->of(metric_))));
    update();
  }

  void mouseMoveEvent(QMouseEvent* event) override { point_at(event->position().x()); }
  void leaveEvent(QEvent* /*event*/) override { point_at(std::nullopt); }

  void paint_axes(QPainter& painter) const {
    const QRectF box = area();
    const double line = fontMetrics().height();
    for (const std::int64_t value : {std::int64_t{0}, ceiling_ / 2, ceiling_}) {
      const double y = std::floor(place_of(0, value).y()) + 0.5;
      painter.setPen(colors().line);
      painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y));
      painter.setPen(colors().muted);
      painter.drawText(QRectF(0, y - line, box.left() - 8, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                       to_qt(value_text(metric_, value)));
    }
    if (!span_.name) return;
    const QRectF below(box.left(), box.bottom() + 4, box.width(), line);
    painter.drawText(below, Qt::AlignLeft, to_qt(span_.name(span_.from)));
    painter.drawText(below, Qt::AlignHCenter, to_qt(span_.name((span_.from + span_.to) / 2)));
    painter.drawText(below, Qt::AlignRight, to_qt(span_.name(span_.to)));
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    paint_axes(painter);
    if (samples_.empty()) return;

    QPolygonF curve;
    for (const Sample& sample : samples_) curve << place_of(sample);
    QColor wash = colors().accent;
    wash.setAlphaF(0.18F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(wash);
    painter.drawPolygon(QPolygonF(curve)
                        << place_of(samples_.back().second, 0) << place_of(samples_.front().second, 0));
    // Qt is slow to stroke a long line with a wide pen.
    painter.setPen(QPen(colors().accent, curve.size() > width() / 2 ? 1 : 2, Qt::SolidLine, Qt::RoundCap,
                        Qt::RoundJoin));
    painter.drawPolyline(curve);

    const auto dot = [&](QPointF centre, double radius, const QString& label) {
      painter.setPen(QPen(colors().surface, 1.5));
      painter.setBrush(colors().accent);
      painter.drawEllipse(centre, radius, radius);
      painter.setPen(Qt::white);
      painter.drawText(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius),
                       Qt::AlignCenter, label);
    };
    dot(place_of(pointed() != nullptr ? *pointed() : samples_.back()), 4, "");
    for (std::size_t rank = 0; rank < marked_.size(); ++rank) {
      const auto sample = std::ranges::find(samples_, marked_[rank], &Sample::second);
      if (sample != samples_.end())
        dot(place_of(*sample), fontMetrics().height() * 0.52, QString::number(rank + 1));
    }
  }

  const Metric metric_;
  Text& headline_;
  std::vector<Sample> samples_;
  Span span_;
  std::string summary_;
  std::vector<std::int64_t> marked_;
  std::int64_t ceiling_ = ceiling_of(metric_, {});
  std::optional<double> pointer_;
};

Chart::Chart(Metric metric, int lines) : plot_(new Plot(metric, lines, *headline_)) {
  auto* heading = new QWidget;
  auto* line = new QHBoxLayout(heading);
  line->setContentsMargins({});
  line->setSpacing(14);
  line->addWidget(new Text(title_of(metric), Text::Look::strong), 0, Qt::AlignTop);
  headline_->setAlignment(Qt::AlignRight);
  line->addWidget(headline_, 1);
  auto* whole = new QVBoxLayout(this);
  whole->setContentsMargins({});
  whole->addWidget(box({heading, plot_}));
}

void Chart::set(std::vector<Sample> samples, Span span, std::string_view headline,
                std::vector<std::int64_t> marked) {
  plot_->set(std::move(samples), std::move(span), headline, std::move(marked));
}

std::string_view title_of(Metric metric) {
  constexpr std::array kTitles{"CPU", "Memory", "Disk activity"};
  return kTitles.at(static_cast<std::size_t>(metric));
}

std::string value_text(Metric metric, std::int64_t value) {
  return metric == Metric::disk ? size_text(value) + "/s" : fmt::format("{}%", value);
}

std::string culprits_text(Metric metric, const tools::system::Reading& reading) {
  std::string text;
  for (const tools::system::Culprit& culprit : reading.culprits) {
    text += fmt::format(
        "{}{} {}", text.empty() ? "" : ", ", visible(culprit.name),
        metric == Metric::memory ? size_text(culprit.amount) : value_text(metric, culprit.amount));
  }
  return text;
}

Bars::Bars(std::string_view heading, std::function<void(const std::string&)> follow)
    : follow_(std::move(follow)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addWidget(new Text(heading, Text::Look::strong));
  layout->addWidget(list_);
  list_->layout()->setSpacing(10);
  hide();
}

void Bars::set(std::vector<Bar> bars) {
  setHidden(bars.empty());
  if (bars == bars_) return;
  bars_ = std::move(bars);
  for (QWidget* row : std::exchange(rows_, {})) discard(row);
  for (const Bar& bar : bars_) list_->layout()->addWidget(rows_.emplace_back(row_of(bar)));
}

QWidget* Bars::row_of(const Bar& bar) const {
  auto* words = new QWidget;
  auto* line = new QHBoxLayout(words);
  line->setContentsMargins({});
  line->setSpacing(14);
  line->addWidget(new Text(bar.label), 1);
  auto* amount = new Text(bar.amount, bar.warns ? Text::Look::warning : Text::Look::muted);
  amount->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  line->addWidget(amount);
  if (!bar.link.empty()) {
    QPushButton* link = button("Look inside", "link");
    link->setAccessibleDescription(to_qt(bar.label));
    connect(link, &QPushButton::clicked, [follow = follow_, target = bar.link] { follow(target); });
    line->addWidget(link);
  }
  return column({words, new Gauge(bar.share, bar.warns)}, 4);
}

std::vector<Bars::Bar> disk_bars(const json::array& disks) {
  using namespace tools::system;
  std::vector<Bars::Bar> bars;
  for (const json::value& disk : disks) {
    const bool dead = flag_at(disk, "/unresponsive");
    const std::int64_t full = number_at(disk, "/percent");
    bars.push_back(
        {.label = visible(text_at(disk, "/mount")),
         .amount = dead ? "Does not answer"
                        : fmt::format("{} free of {}", size_text(number_at(disk, "/available_bytes")),
                                      size_text(number_at(disk, "/total_bytes"))),
         .share = static_cast<double>(full) / 100,
         .warns = dead || full >= 90});
  }
  return bars;
}

}  // namespace deskgate::ui
