// The tools that look at the machine, and those that tidy it up.
#pragma once

#include "api/spec.h"

namespace deskgate::api {

consteval About a_read(std::string_view name, std::string_view title, std::string_view description) {
  return {.name = name, .title = title, .kind = Kind::read, .read_only = true, .description = description};
}

consteval About an_action(std::string_view name, std::string_view title, std::string_view description) {
  return {.name = name, .title = title, .kind = Kind::action, .description = description};
}

struct GetHealth {
  static constexpr About about =
      a_read("get_health", "Read the machine's health",
             "Start here when the machine is slow, hot or full: plain findings, then CPU, load, memory, "
             "swap, pressure, disks, battery, temperatures, uptime and the top consumers.");
  Fields fields() { return {}; }
};

struct ListProcesses {
  static constexpr About about =
      a_read("list_processes", "List processes",
             "Lists processes, grouped by app, the heaviest first. A cpu_percent of 100 is one core.");
  std::string sort = "cpu";
  std::string query;
  std::int64_t limit = 15;
  Fields fields();
};

struct ListPorts {
  static constexpr About about =
      a_read("list_ports", "List open ports",
             "Lists listening TCP and UDP ports, as ports[] of {port, protocol, address, pid, command}.");
  std::optional<std::int64_t> port;
  std::int64_t limit = 100;
  Fields fields();
};

struct ListDevServers {
  static constexpr About about =
      a_read("list_dev_servers", "List dev servers",
             "Lists the user's development servers, as servers[] of {port, url, framework, folder, pid, "
             "root_pid}. root_pid is the watcher that would restart one: stop that, with tree.");
  Fields fields() { return {}; }
};

struct ListAgentSessions {
  static constexpr About about =
      a_read("list_agent_sessions", "List agent sessions",
             "Lists running coding agents (Claude Code, Codex, Gemini CLI and others), as sessions[] of "
             "{agent, pid, folder} with their process trees. You may be one of them.");
  Fields fields() { return {}; }
};

struct ListContainers {
  static constexpr About about = a_read("list_containers", "List containers",
                                        "Lists Docker and Podman containers: name, image, status, ports.");
  bool all = false;
  std::int64_t limit = 50;
  Fields fields();
};

struct GetAiSpace {
  static constexpr About about =
      a_read("get_ai_space", "Measure models and agent caches",
             "Measures local models (Ollama, Hugging Face, LM Studio and others) and agents' caches. Each "
             "item lists the paths that move_to_trash can take without breaking another model.");
  std::int64_t limit = 25;
  Fields fields();
};

struct GetStorage {
  static constexpr About about =
      a_read("get_storage", "Measure a folder",
             "Measures the bytes that a folder takes on disk, with its largest folders and files, and the "
             "caches and build folders in it. Links are not followed, and other mounts not entered.");
  std::string path = "~";
  std::int64_t limit = 15;
  Fields fields();
};

struct GetRecording {
  static constexpr About about =
      a_read("get_recording", "Read a recording",
             "Lists the recordings of the machine's health. With id, summarises one: averages, a timeline, "
             "and the processes behind each peak.");
  std::optional<std::int64_t> id;
  Fields fields();
};

struct QuitApp {
  static constexpr About about =
      an_action("quit_app", "Quit an app",
                "Closes an app's windows, as their close buttons would, and says whether it quit or stayed "
                "to ask about saving. It never kills.");
  std::string app;
  Fields fields();
};

struct StopProcess {
  static constexpr About about =
      an_action("stop_process", "Stop processes",
                "Asks the user's own processes to end, and kills those that outlast a grace period. An app "
                "with a window takes quit_app instead.");
  std::vector<std::int64_t> pids;
  bool tree = false;
  Fields fields();
};

struct StopAgentSession {
  static constexpr About about = an_action("stop_agent_session", "Stop an agent session",
                                           "Stops a coding agent, with its whole process tree.");
  std::int64_t pid = 0;
  Fields fields();
};

struct StopContainer {
  static constexpr About about =
      an_action("stop_container", "Stop a container", "Stops a running Docker or Podman container.");
  std::string container;
  Fields fields();
};

struct StartRecording {
  static constexpr About about =
      an_action("start_recording", "Record the machine's health",
                "Records CPU, memory and disk activity, with the processes behind them, to catch a slowdown "
                "that comes and goes. Returns {id} at once: read it with get_recording.");
  std::int64_t seconds = 300;
  Fields fields();
};

struct StopRecording {
  static constexpr About about = an_action("stop_recording", "Stop the recording",
                                           "Ends the running recording early, and returns its summary.");
  Fields fields() { return {}; }
};

struct MoveToTrash {
  static constexpr About about =
      an_action("move_to_trash", "Move to the Trash",
                "Moves personal files, caches and build output under the home folder to the Trash. The "
                "space is freed only once the user deletes them for good. Send one clean-up as one call.");
  std::vector<std::string> paths;
  Fields fields();
};

}  // namespace deskgate::api
