// What /proc says of one process. One that is gone reads as nothing.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "procfs/files.h"

namespace deskgate::procfs {

// From /proc/PID/stat. Times are in seconds.
struct Stat {
  std::string name;
  pid_t parent = 0;
  // It only waits to be reaped.
  bool ended = false;
  bool kernel = false;
  // Since boot.
  double started = 0;
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
};

std::optional<Stat> parse_stat(std::string_view line);
std::optional<Stat> stat_of(pid_t pid);
// 0 if there is none.
pid_t parent_of(pid_t pid);

// The program's name comes first.
std::vector<std::string> parse_arguments(std::string_view command_line);
std::vector<std::string> arguments_of(pid_t pid, std::size_t most_bytes = kMostFileBytes);

struct Executable {
  std::string path;
  bool deleted = false;
};
Executable executable_of(pid_t pid);

// "/proc/PID/NAME".
std::string file_of(pid_t pid, std::string_view name);

}  // namespace deskgate::procfs
