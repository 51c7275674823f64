#include <set>

#include "api/system.h"
#include "base/text.h"
#include "tools/system/processes/machine.h"
#include "tools/system/processes/recognise.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

using Member = Census::Member;

constexpr std::int64_t kMostListed = 50;

json::object describe(const Member& member, const Particulars& particulars) {
  json::object process{{"pid", member.pid},
                       {"parent", member.parent},
                       {"command", command_of(member, particulars)},
                       {"cpu_percent", percent(member.cores, 1)},
                       {"memory_bytes", member.memory}};
  if (!particulars.own) process["other_user"] = true;
  if (particulars.program_deleted) process["program_deleted"] = true;
  return process;
}

json::value folder_of(const Particulars& particulars) {
  return particulars.folder.empty() ? json::value() : json::value(shown_path(particulars.folder));
}

json::object list_processes(const Machine& machine, const api::ListProcesses& args) {
  const Census census = machine.meter.measure();
  const std::string query = fold(trim(args.query));
  // Only what may be shown is searched, or repeated guesses would spell out a secret.
  const auto matches = [&](const Member& member, const std::string& group) {
    constexpr std::size_t kSearched = 4'000;
    const auto text = [&] {
      return shown(group + '\n' + member.name) + '\n' +
             command_of(member, machine.processes.particulars(member.pid), kSearched);
    };
    return query.empty() || std::to_string(member.pid) == query ||
           fold(text()).find(query) != std::string::npos;
  };
  const auto weight = [by_cpu = args.sort == "cpu"](const auto& user) {
    return std::pair(by_cpu ? percent(user.cores, 1) : 0, user.memory);
  };
  std::vector<Group> groups = groups_of(census, machine.windowed.apps(census), matches);
  sort_largest_first(groups, weight);

  json::object report{{"process_count", census.members().size()},
                      {"cpu_window_ms", percent(census.window(), 0.1)}};
  put_list(report, "apps", groups, args.limit, [&](Group group) {
    constexpr std::int64_t kPerGroup = 3;
    json::object app{{"name", shown(group.name)},
                     {"cpu_percent", percent(group.cores, 1)},
                     {"memory_bytes", group.memory}};
    if (!group.app.empty()) app["app"] = shown(group.app);
    sort_largest_first(group.members, [&](const Member* member) { return weight(*member); });
    put_list(
        app, "processes", group.members, query.empty() ? kPerGroup : args.limit,
        [&](const Member* member) { return describe(*member, machine.processes.particulars(member->pid)); });
    return app;
  });
  report["note"] =
      "For what is left out, raise limit or give a query. Memory that processes share counts in each.";
  return report;
}

std::vector<Listener> sorted_listeners(const Machine& machine) {
  std::vector<Listener> listeners = machine.sockets.listeners();
  const auto key = [](const Listener& one) { return std::tie(one.udp, one.port, one.address, one.pid); };
  std::ranges::sort(listeners, {}, key);
  listeners.erase(std::ranges::unique(listeners, {}, key).begin(), listeners.end());
  return listeners;
}

json::object list_ports(const Machine& machine, const api::ListPorts& args) {
  std::vector<Listener> listeners = sorted_listeners(machine);
  std::erase_if(listeners, [&](const Listener& one) { return args.port.value_or(one.port) != one.port; });
  std::map<Pid, std::string> commands;
  json::object report;
  put_list(report, "ports", listeners, args.limit, [&](const Listener& one) {
    json::object port{{"port", one.port},
                      {"protocol", one.udp ? "udp" : "tcp"},
                      {"address", one.address},
                      {"pid", nullptr},
                      {"command", nullptr}};
    if (!one.pid) {
      port["note"] = fmt::format("Its process, of uid {}, is closed to this user.", one.uid);
      return port;
    }
    if (!commands.contains(*one.pid))
      commands[*one.pid] = shown_command(machine.processes.particulars(*one.pid).arguments);
    port["pid"] = *one.pid;
    port["command"] = commands[*one.pid];
    return port;
  });
  if (report.contains("ports_left_out")) report["note"] = "For the rest, raise limit or name a port.";
  return report;
}

// The topmost process that is there only to run this one.
const Member& root_of(const Member& server, const Census& census, Processes& processes) {
  const Member* root = &server;
  const Particulars own = processes.particulars(server.pid);
  for (const Member* above = census.parent_of(server); above != nullptr; above = census.parent_of(*above)) {
    const Particulars particulars = processes.particulars(above->pid);
    if (is_shell_wrapper(*above, particulars)) continue;
    // A reloader starts itself again.
    if (!particulars.own || !(is_runner(particulars) || (particulars.arguments == own.arguments))) break;
    root = above;
  }
  return *root;
}

std::string url_of(const Listener& listener) {
  if (is_among(listener.address, "0.0.0.0 :: 127.0.0.1 ::1"))
    return fmt::format("http://localhost:{}", listener.port);
  const bool six = listener.address.find(':') != std::string::npos;
  return fmt::format("http://{}:{}", six ? '[' + listener.address + ']' : listener.address, listener.port);
}

json::object list_dev_servers(const Machine& machine) {
  const std::vector<Listener> listeners = sorted_listeners(machine);
  const Census census(machine.processes);
  const AppsByPid apps = machine.windowed.apps(census);
  std::set<std::pair<int, Pid>> seen;
  json::array servers;
  for (const Listener& listener : listeners) {
    const Member* member = listener.udp ? nullptr : census.find(listener.pid.value_or(0));
    if (member == nullptr || apps.contains(member->pid)) continue;
    const Particulars particulars = machine.processes.particulars(member->pid);
    const std::optional<std::string_view> framework = framework_in(particulars);
    if (!framework || !particulars.own || agent_in(particulars)) continue;
    const Member& root = root_of(*member, census, machine.processes);
    if (!seen.emplace(listener.port, root.pid).second) continue;
    servers.push_back({{"port", listener.port},
                       {"url", url_of(listener)},
                       {"address", listener.address},
                       {"framework", *framework},
                       {"folder", folder_of(particulars)},
                       {"pid", member->pid},
                       {"command", command_of(*member, particulars)},
                       {"root_pid", root.pid},
                       {"root_command", command_of(root, machine.processes.particulars(root.pid))},
                       {"memory_bytes", member->memory},
                       {"running_sec", static_cast<std::int64_t>(census.taken() - member->started)}});
  }
  json::object report;
  put_list(report, "servers", servers, kMostListed, std::identity());
  if (report.contains("servers_left_out")) report["note"] = "list_ports has the rest.";
  return report;
}

json::object list_agent_sessions(const Machine& machine) {
  constexpr std::int64_t kPerSession = 20;
  const Census census = machine.meter.measure();
  const AppsByPid apps = machine.windowed.apps(census);
  std::vector<Group> sessions;
  for (const Member& member : census.members()) {
    const std::optional<std::string_view> agent = agent_session_at(member, census, apps, machine.processes);
    if (!agent) continue;
    Group& session =
        sessions.emplace_back(Group{.name = std::string(*agent), .members = census.tree_of(member)});
    for (const Member* part : session.members) {
      session.cores += part->cores;
      session.memory += part->memory;
    }
  }
  sort_largest_first(sessions, &Group::memory);

  json::object report;
  put_list(report, "sessions", sessions, kMostListed, [&](const Group& group) {
    const Member& first = *group.members.front();
    json::object session{{"agent", group.name},
                         {"pid", first.pid},
                         {"folder", folder_of(machine.processes.particulars(first.pid))},
                         {"running_sec", static_cast<std::int64_t>(census.taken() - first.started)},
                         {"cpu_percent", percent(group.cores, 1)},
                         {"memory_bytes", group.memory}};
    put_list(session, "processes", group.members, kPerSession, [&](const Member* member) {
      return describe(*member, machine.processes.particulars(member->pid));
    });
    return session;
  });
  return report;
}

}  // namespace

std::string command_of(const Process& process, const Particulars& particulars, std::size_t limit) {
  return shown_command(particulars.arguments.empty() ? std::vector{process.name} : particulars.arguments,
                       limit);
}

std::optional<std::string_view> agent_session_at(const Member& member, const Census& census,
                                                 const AppsByPid& apps, Processes& processes) {
  // A desktop app may have an agent's name.
  if (member.kernel || apps.contains(member.pid)) return std::nullopt;
  const Particulars particulars = processes.particulars(member.pid);
  const std::optional<std::string_view> agent = particulars.own ? agent_in(particulars) : std::nullopt;
  const Member* parent = census.parent_of(member);
  return agent && (parent == nullptr || agent_in(processes.particulars(parent->pid)) != agent) ? agent
                                                                                               : std::nullopt;
}

void add_listings(gate::Toolbox& toolbox, const Machine& machine) {
  add_read<api::ListProcesses>(toolbox,
                               [&machine](const auto& args, auto&) { return list_processes(machine, args); });
  add_read<api::ListPorts>(toolbox,
                           [&machine](const auto& args, auto&) { return list_ports(machine, args); });
  add_read<api::ListDevServers>(toolbox, [&machine](auto&, auto&) { return list_dev_servers(machine); });
  add_read<api::ListAgentSessions>(toolbox,
                                   [&machine](auto&, auto&) { return list_agent_sessions(machine); });
}

}  // namespace deskgate::tools::system
