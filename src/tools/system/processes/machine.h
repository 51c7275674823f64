#pragma once

#include "gate/history.h"
#include "gate/toolbox.h"
#include "tools/system/processes/windowed.h"

namespace deskgate::tools::system {

// All that the process tools work with.
struct Machine {
  Processes& processes;
  Sockets& sockets;
  Meter& meter;
  Windowed& windowed;
  gate::History& history;
  std::function<std::vector<std::string>()> deny_apps;
  // How long a process gets to end by itself, and an app to close.
  Duration grace = 5s;
};

// list_processes, list_ports, list_dev_servers and list_agent_sessions.
void add_listings(gate::Toolbox& toolbox, const Machine& machine);
// stop_process and stop_agent_session.
void add_stopping(gate::Toolbox& toolbox, const Machine& machine);
void add_quit_app(gate::Toolbox& toolbox, const Machine& machine);

// The agent whose session starts with this process. One that an agent started as a part of itself does not.
std::optional<std::string_view> agent_session_at(const Census::Member& member, const Census& census,
                                                 const AppsByPid& apps, Processes& processes);

// Its command line as agents may see it, or its name where it has none.
std::string command_of(const Process& process, const Particulars& particulars, std::size_t limit = 200);

}  // namespace deskgate::tools::system
