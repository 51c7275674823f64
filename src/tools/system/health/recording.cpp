#include "tools/system/health/recording.h"

#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

constexpr std::size_t kMostPeaks = 3;
constexpr std::size_t kTimelineSteps = 20;

struct Units {
  std::string_view total;
  std::string_view process;
};
constexpr std::array kUnits{Units{"percent", "cpu_percent"}, Units{"percent", "memory_bytes"},
                            Units{"bytes_per_sec", "bytes_per_sec"}};

json::object summarise(const Recording& recording, const std::vector<Sample>& samples, Metric metric) {
  const Units units = kUnits.at(static_cast<std::size_t>(metric));
  json::array timeline;
  const std::size_t steps = std::min(samples.size(), kTimelineSteps);
  for (std::size_t step = 0; step < steps; ++step) {
    const std::size_t from = step * samples.size() / steps;
    timeline.emplace_back(
        average_of(std::span(samples).subspan(from, ((step + 1) * samples.size() / steps) - from), metric));
  }
  json::array peaks;
  for (const Sample* peak : peaks_of(samples, metric)) {
    json::array processes;
    for (const Culprit& culprit : peak->of(metric).culprits) {
      processes.push_back(
          {{"name", shown(culprit.name)}, {"pid", culprit.pid}, {units.process, culprit.amount}});
    }
    peaks.push_back({{"at", iso8601(recording.started + std::chrono::seconds(peak->second))},
                     {"second", peak->second},
                     {"value", peak->of(metric).value},
                     {"processes", processes}});
  }
  return {{"unit", units.total},
          {"average", average_of(samples, metric)},
          {"timeline", timeline},
          {"peaks", peaks}};
}

}  // namespace

std::int64_t average_of(std::span<const Sample> samples, Metric metric) {
  std::int64_t sum = 0;
  for (const Sample& sample : samples) sum += sample.of(metric).value;
  return sum / std::ssize(samples);
}

std::vector<const Sample*> peaks_of(const std::vector<Sample>& samples, Metric metric) {
  const auto value = [&](std::size_t at) { return samples[at].of(metric).value; };
  std::vector<std::size_t> highest(samples.size());
  for (std::size_t at = 0; at < samples.size(); ++at) highest[at] = at;
  sort_largest_first(highest, value);

  std::vector<const Sample*> peaks;
  for (const std::size_t at : highest) {
    // Beside the highest, a quarter of it is noise.
    if (peaks.size() == kMostPeaks || value(at) * 4 <= value(highest[0])) break;
    const auto is_apart = [&](const Sample* peak) {
      const Sample* here = &samples[at];
      return std::any_of(std::min(here, peak), std::max(here, peak),
                         [&](const Sample& between) { return between.of(metric).value * 4 < value(at) * 3; });
    };
    if (std::ranges::all_of(peaks, is_apart)) peaks.push_back(&samples[at]);
  }
  return peaks;
}

json::object describe(const Recording& recording) {
  return {{"id", recording.id},
          {"started", iso8601(recording.started)},
          {"state", name_of(recording.course)},
          {"seconds", recording.recorded_seconds},
          {"planned_seconds", recording.planned_seconds}};
}

json::object summarise(const Recording& recording, const std::vector<Sample>& samples) {
  json::object summary = describe(recording);
  summary["samples"] = samples.size();
  if (samples.empty()) return summary;
  for (const Metric metric : kMetrics) summary[name_of(metric)] = summarise(recording, samples, metric);
  return summary;
}

}  // namespace deskgate::tools::system
