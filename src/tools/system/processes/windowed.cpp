#include "tools/system/processes/windowed.h"

#include "tools/system/processes/recognise.h"

namespace deskgate::tools::system {

AppsByPid Windowed::apps(const Census& census) {
  std::vector<apps::Window> windows;
  try {
    windows = windows_.list();
  } catch (const Failure& failure) {
    if (failure.code() != Code::no_display) throw;
  }
  const std::scoped_lock lock(mutex_);
  const auto earlier = std::exchange(known_, {});
  AppsByPid apps;
  for (const apps::Window& window : windows) {
    const Census::Member* owner = census.find(window.pid);
    if (window.popup || window.shell || owner == nullptr || apps.contains(owner->pid)) continue;
    const std::pair key(owner->pid, owner->started);
    const apps::Identity unknown{.id = owner->name, .name = owner->name, .program = owner->name};
    apps[owner->pid] = known_[key] =
        earlier.contains(key) ? earlier.at(key) : programs_.identify(owner->pid).value_or(unknown);
  }
  return apps;
}

const Census::Member* app_process_of(const Census::Member& member, const Census& census,
                                     const AppsByPid& apps) {
  for (const Census::Member* at = &member; at != nullptr; at = census.parent_of(*at)) {
    if (apps.contains(at->pid)) return at;
    if (is_shell(*at)) break;
  }
  return nullptr;
}

std::vector<Group> groups_of(const Census& census, const AppsByPid& apps,
                             const std::function<bool(const Census::Member&, const std::string&)>& keep) {
  std::vector<Group> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Census::Member& member : census.members()) {
    std::pair<std::string, std::string> key(member.kernel ? "kernel threads" : member.name, "");
    if (const Census::Member* owner = member.kernel ? nullptr : app_process_of(member, census, apps)) {
      key = {apps.at(owner->pid).name, apps.at(owner->pid).id};
    }
    if (keep && !keep(member, key.first)) continue;
    const auto [place, is_new] = places.try_emplace(key, groups.size());
    if (is_new) groups.push_back({.name = key.first, .app = key.second});
    Group& group = groups[place->second];
    group.cores += member.cores;
    group.memory += member.memory;
    group.members.push_back(&member);
  }
  return groups;
}

}  // namespace deskgate::tools::system
