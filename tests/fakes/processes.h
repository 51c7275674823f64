// A table of processes with windows and sockets, for the system's tools.
#pragma once

#include <algorithm>
#include <set>

#include "fakes/world.h"
#include "tools/system/processes/windowed.h"

namespace deskgate::fakes {

class Processes : public tools::system::Processes, public tools::system::Sockets {
 public:
  using Pid = tools::system::Pid;
  static constexpr Pid kSelf = 50;

  struct Entry : tools::system::Process, tools::system::Particulars {
    // It uses the CPU and the disk at these rates.
    double cores = 0;
    double disk_rate = 0;
    bool ignores_asking = false;
    bool unkillable = false;
    bool ends_when_held = false;
  };

  std::map<Pid, Entry> table;
  std::vector<tools::system::Listener> sockets;
  std::vector<std::string> signals;
  std::function<void()> on_signal = [] {};
  std::atomic<int> scans = 0;

  Entry& add(Pid pid, Pid parent, const std::string& name, std::vector<std::string> arguments = {}) {
    if (arguments.empty()) arguments = {name};
    return table[pid] = {{pid, parent, name, pid / 1000.0, 0, 1000},
                         {true, arguments, "/bin/" + name, false, "/work"}};
  }

  std::vector<tools::system::Process> list() override {
    std::vector<tools::system::Process> all;
    all.reserve(table.size());
    for (const auto& [pid, entry] : table)
      all.emplace_back(entry).cpu_seconds = entry.cores * (now_ - entry.started);
    ++scans;
    return all;
  }
  tools::system::Particulars particulars(Pid pid) override {
    return table.contains(pid) ? table[pid] : Entry();
  }
  std::uint64_t disk_bytes(Pid pid) override {
    return static_cast<std::uint64_t>(table[pid].disk_rate * now_);
  }
  std::unique_ptr<tools::system::HeldProcess> hold(const tools::system::Process& process) override {
    return table[process.pid].ends_when_held ? nullptr : std::make_unique<Held>(*this, process.pid);
  }
  Pid self() override { return kSelf; }
  // Each look at the clock takes a tenth of a second, so that no figure depends on the machine.
  double uptime() override { return now_ = now_ + 0.1; }
  void wait(double seconds) { now_ = now_ + seconds; }
  std::vector<tools::system::Listener> listeners() override { return sockets; }

 private:
  struct Held : tools::system::HeldProcess {
    Held(Processes& of, Pid held) : all(of), pid(held) {}
    bool has_ended() const override { return !all.table.contains(pid); }
    void ask_to_end() override { send("ask", &Entry::ignores_asking); }
    void kill() override { send("kill", &Entry::unkillable); }
    void send(std::string_view signal, bool Entry::*survives) {
      if (has_ended()) return;
      all.signals.push_back(fmt::format("{} {}", signal, pid));
      if (!(all.table[pid].*survives)) all.table.erase(pid);
      all.on_signal();
    }
    Processes& all;
    Pid pid;
  };

  std::atomic<double> now_ = 1000;
};

struct Screen : apps::Windows, apps::Programs {
  std::vector<apps::Window> windows;
  std::map<apps::Pid, apps::Identity> identities;
  std::optional<Code> trouble;
  std::function<void(apps::WindowId)> on_close = [](apps::WindowId) {};

  void show(apps::Pid pid, const std::string& id, const std::string& name) {
    windows.push_back({.id = static_cast<apps::WindowId>(pid), .pid = pid, .title = name + " window"});
    identities[pid] = {.id = id, .name = name, .program = id};
  }

  std::vector<apps::Window> list() override {
    if (trouble) fail(*trouble, "No screen.");
    return windows;
  }
  void close(apps::WindowId window) override { on_close(window); }
  std::optional<apps::Identity> identify(apps::Pid pid) override {
    return identities.contains(pid) ? std::optional(identities[pid]) : std::nullopt;
  }

  apps::Rect screen() override { return {}; }
  apps::WindowId at(apps::Point /*point*/) override { return 0; }
  void activate(apps::WindowId /*window*/) override {}
  void move(apps::WindowId /*window*/, apps::Point /*by*/) override {}
  bool sync(apps::WindowId /*window*/) override { return true; }
  std::string publisher(const apps::Identity& /*app*/) override { return {}; }
  bool hosts_terminal(apps::Pid /*pid*/) override { return false; }
  std::vector<apps::Launcher> launchers() override { return {}; }
  std::shared_future<int> launch(const apps::Launcher& /*launcher*/,
                                 const std::vector<std::string>& /*files*/) override {
    return {};
  }
};

}  // namespace deskgate::fakes
