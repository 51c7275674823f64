#include "tools/system/health/health.h"

#include <cmath>

#include "api/system.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

constexpr std::int64_t kTop = 5;
constexpr std::int64_t kMostDisks = 20;

json::object usage(std::uint64_t total, std::uint64_t available) {
  return {{"total_bytes", total},
          {"used_bytes", total - available},
          {"available_bytes", available},
          {"percent", percent(static_cast<double>(total - available), static_cast<double>(total))}};
}

template <class Weight>
json::array top(std::vector<Group> groups, Weight weight) {
  sort_largest_first(groups, weight);
  groups.resize(std::min<std::size_t>(groups.size(), kTop));
  json::array consumers;
  for (Group& group : groups) {
    if (weight(group) == 0) break;
    sort_largest_first(group.members, [&](const Census::Member* member) { return weight(*member); });
    consumers.push_back({{"name", shown(group.name)},
                         {"pid", group.members.front()->pid},
                         {"processes", group.members.size()},
                         {"cpu_percent", percent(group.cores, 1)},
                         {"memory_bytes", group.memory}});
  }
  return consumers;
}

// As `df` counts: of what the user can have, and rounded up.
json::object describe(const Space& space) {
  const std::uint64_t reach = std::max<std::uint64_t>(space.used + space.available, 1);
  json::object disk{{"total_bytes", space.total},
                    {"used_bytes", space.used},
                    {"available_bytes", space.available},
                    {"percent", (100 * space.used + reach - 1) / reach}};
  if (space.out_of_inodes) disk["out_of_inodes"] = true;
  return disk;
}

}  // namespace

json::array Health::disks() {
  std::vector<json::value> disks;
  for (const std::string& mount : sensors_.mounts()) {
    json::object disk{{"mount", shown(mount)}};
    try {
      const auto space = watchdog_.run(
          mount, {}, [&sensors = sensors_, mount](Pulse& /*pulse*/) { return sensors.space(mount); });
      if (!space) continue;
      const json::object figures = describe(*space);
      disk.insert(figures.begin(), figures.end());
    } catch (const Failure&) {
      disk["unresponsive"] = true;
    }
    disks.emplace_back(std::move(disk));
  }
  sort_largest_first(disks, [](const json::value& disk) {
    return std::pair(flag_at(disk, "/unresponsive"), number_at(disk, "/percent"));
  });
  json::array sorted(disks.begin(), disks.end());
  return sorted;
}

json::object Health::report() {
  const Time start = std::chrono::steady_clock::now();
  const Vitals before = sensors_.vitals();
  // So that the consumers are those of the same moment.
  meter_.measure();
  std::this_thread::sleep_until(start + window_);
  const Census census = meter_.measure();
  const Vitals now = sensors_.vitals();
  const double seconds = in_seconds(std::chrono::steady_clock::now() - start);
  const std::vector<Group> groups = groups_of(census, windowed_.apps(census));

  json::array absent;
  json::object report{
      {"findings", nullptr},
      {"cpu",
       {{"percent", percent(now.cpu_busy - before.cpu_busy, now.cpu_total - before.cpu_total)},
        {"cores", now.cores}}},
      {"load", json::array(now.load.begin(), now.load.end())},
      {"memory", usage(now.memory, now.memory_available)},
      {"swap", nullptr},
      {"pressure", nullptr},
      {"disk_bytes_per_sec", std::llround(static_cast<double>(now.disk_bytes - before.disk_bytes) / seconds)},
      {"battery", nullptr},
      {"uptime_sec", std::llround(census.taken())},
      {"top_cpu", top(groups, [](const auto& user) { return percent(user.cores, 1); })},
      {"top_memory", top(groups, [](const auto& user) { return user.memory; })}};
  if (now.swap > 0) report["swap"] = usage(now.swap, now.swap_free);
  if (const auto& waits = now.pressure) {
    report["pressure"] = {{"cpu", percent(waits->cpu, 100)},
                          {"memory", percent(waits->memory, 100)},
                          {"io", percent(waits->io, 100)}};
  }
  if (std::vector<Battery> batteries = sensors_.batteries(); !batteries.empty()) {
    sort_largest_first(batteries, &Battery::percent);
    report["battery"] = {
        {"percent", batteries[0].percent}, {"status", batteries[0].status}, {"count", batteries.size()}};
  }
  std::vector<Temperature> temperatures = sensors_.temperatures();
  sort_largest_first(temperatures, &Temperature::celsius);
  put_list(report, "temperatures", temperatures, kTop, [](const Temperature& one) {
    return json::object{{"sensor", one.sensor}, {"celsius", one.celsius}};
  });
  put_list(report, "disks", disks(), kMostDisks, std::identity());

  for (const char* part : {"swap", "pressure", "battery"}) {
    if (report.at(part).is_null()) absent.emplace_back(part);
  }
  if (temperatures.empty()) absent.emplace_back("temperatures");
  report["absent"] = std::move(absent);
  json::array findings = findings_in(report);
  report["findings"] = std::move(findings);
  return report;
}

void add_get_health(gate::Toolbox& toolbox, Health& health) {
  add_read<api::GetHealth>(toolbox, [&health](auto&, auto&) { return health.report(); });
}

}  // namespace deskgate::tools::system
