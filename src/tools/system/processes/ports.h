// What the operating system says of processes and their sockets.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace deskgate::tools::system {

using Pid = int;

struct Process {
  Pid pid = 0;
  Pid parent = 0;
  std::string name;
  // In seconds since boot. With the pid, it names one process for good.
  double started = 0;
  double cpu_seconds = 0;
  // Resident, in bytes.
  std::uint64_t memory = 0;
  bool kernel = false;
};

// What costs more to learn. The program and the folder are empty where they are closed to the user.
struct Particulars {
  bool own = false;
  std::vector<std::string> arguments;
  std::string program;
  bool program_deleted = false;
  std::string folder;
};

// One process, whatever becomes of its pid.
class HeldProcess {
 public:
  virtual ~HeldProcess() = default;
  virtual bool has_ended() const = 0;
  virtual void ask_to_end() = 0;
  virtual void kill() = 0;
};

class Processes {
 public:
  virtual ~Processes() = default;
  // By pid. Those that have ended, but were not yet collected by their parent, are left out.
  virtual std::vector<Process> list() = 0;
  // Empty if it has gone.
  virtual Particulars particulars(Pid pid) = 0;
  // Read from and written to storage so far, or 0 where that is closed to the user.
  virtual std::uint64_t disk_bytes(Pid pid) = 0;
  // Null if it has gone.
  virtual std::unique_ptr<HeldProcess> hold(const Process& process) = 0;
  virtual Pid self() = 0;
  // On the scale of Process::started.
  virtual double uptime() = 0;
};

struct Listener {
  int port = 0;
  bool udp = false;
  std::string address;
  // Nothing if the process is closed to the user.
  std::optional<Pid> pid;
  std::uint32_t uid = 0;
};

class Sockets {
 public:
  virtual ~Sockets() = default;
  virtual std::vector<Listener> listeners() = 0;
};

}  // namespace deskgate::tools::system
