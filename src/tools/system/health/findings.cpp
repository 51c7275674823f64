#include "base/size.h"
#include "tools/system/health/health.h"
#include "tools/system/shared/json_path.h"

namespace deskgate::tools::system {

json::array findings_in(const json::value& report) {
  // In percent.
  constexpr std::int64_t kNearlyFull = 90;
  constexpr std::int64_t kMuchWaiting = 20;
  constexpr std::int64_t kLowBattery = 15;
  constexpr std::int64_t kHotCelsius = 90;

  json::array findings;
  const auto note = [&](bool holds, const std::string& finding) {
    if (holds) findings.emplace_back(finding);
  };
  const auto number = [&](std::string_view pointer) { return number_at(report, pointer); };
  for (const json::value& disk : list_at(report, "/disks")) {
    const std::string mount = text_at(disk, "/mount");
    note(flag_at(disk, "/unresponsive"), mount + " does not answer, so programs that use it will hang");
    note(flag_at(disk, "/out_of_inodes"), mount + " has too many files to take more");
    note(number_at(disk, "/percent") >= kNearlyFull,
         fmt::format("{} is {}% full, with {} left", mount, number_at(disk, "/percent"),
                     size_text(number_at(disk, "/available_bytes"))));
  }
  note(number("/memory/percent") >= kNearlyFull || number("/pressure/memory") >= kMuchWaiting,
       fmt::format("Memory is short: {}% is used, the most by {} ({})", number("/memory/percent"),
                   text_at(report, "/top_memory/0/name"), size_text(number("/top_memory/0/memory_bytes"))));
  note(number("/swap/percent") >= kNearlyFull, fmt::format("Swap is {}% full", number("/swap/percent")));
  note(number("/cpu/percent") >= kNearlyFull, fmt::format("The CPU is {}% busy", number("/cpu/percent")));
  for (const json::value& consumer : list_at(report, "/top_cpu")) {
    note(number_at(consumer, "/cpu_percent") >= kNearlyFull,
         fmt::format("{} (pid {}) uses {}% of a core", text_at(consumer, "/name"),
                     number_at(consumer, "/pid"), number_at(consumer, "/cpu_percent")));
  }
  note(number("/pressure/io") >= kMuchWaiting,
       fmt::format("Programs wait for a disk {}% of the time", number("/pressure/io")));
  note(number("/temperatures/0/celsius") >= kHotCelsius,
       fmt::format("{} is at {} °C, where machines slow down to cool",
                   text_at(report, "/temperatures/0/sensor"), number("/temperatures/0/celsius")));
  note(text_at(report, "/battery/status") == "Discharging" && number("/battery/percent") <= kLowBattery,
       fmt::format("The battery is down to {}%", number("/battery/percent")));
  return findings;
}

}  // namespace deskgate::tools::system
