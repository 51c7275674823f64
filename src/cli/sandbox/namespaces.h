// What is done to a running sandbox from outside.
#pragma once

#include <optional>

#include "cli/sandbox/system.h"

namespace deskgate::cli::sandbox {

// Throws unsupported if it is not installed.
std::string system_program(const std::string& name, std::string_view package);

class Namespaces {
 public:
  // Those of a process in the sandbox.
  explicit Namespaces(pid_t inside);

  // Connects the sandbox to the network, but not to this machine's loopback. Throws unsupported.
  void connect_network();
  void make_read_only(const std::filesystem::path& path) const;
  // Returns when no process is left in it.
  void end_all() const;

 private:
  Descriptor network_;
  Descriptor mounts_;
  Descriptor owner_;
  Descriptor first_process_;
  Descriptor lifeline_;
  std::optional<Child> slirp_;
};

}  // namespace deskgate::cli::sandbox
