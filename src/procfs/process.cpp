#include "procfs/process.h"

#include <unistd.h>

namespace deskgate::procfs {

std::optional<Stat> parse_stat(std::string_view line) {
  // The fields of proc_pid_stat(5), counted from the one after the name.
  enum Field {
    state = 0,
    parent = 1,
    flags = 6,
    user_time = 11,
    system_time = 12,
    threads = 17,
    start = 19,
    resident = 21
  };
  constexpr unsigned kKernelThread = 0x200000;
  static const auto kTicks = static_cast<double>(::sysconf(_SC_CLK_TCK));
  static const auto kPage = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));

  // The name may itself hold brackets and spaces.
  const std::size_t open = line.find('(');
  const std::size_t close = line.rfind(')');
  if (close == std::string::npos || open > close) return std::nullopt;
  const std::vector<std::string_view> fields = words_of(line.substr(close + 1));
  if (fields.size() <= resident) return std::nullopt;
  const auto seconds = [&](Field field) { return static_cast<double>(count_in(fields[field])) / kTicks; };
  return Stat{.name = std::string(line.substr(open + 1, close - open - 1)),
              .parent = static_cast<pid_t>(count_in(fields[parent])),
              // A process whose first thread has ended looks like a zombie, and lives on.
              .ended = (fields[state] == "Z" || fields[state] == "X") && count_in(fields[threads]) <= 1,
              .kernel = (count_in(fields[flags]) & kKernelThread) != 0,
              .started = seconds(start),
              .cpu_seconds = seconds(user_time) + seconds(system_time),
              .resident_bytes = count_in(fields[resident]) * kPage};
}

std::optional<Stat> stat_of(pid_t pid) {
  return parse_stat(read_file(file_of(pid, "stat"), 1));
}

pid_t parent_of(pid_t pid) {
  return stat_of(pid).value_or(Stat{}).parent;
}

std::vector<std::string> parse_arguments(std::string_view command_line) {
  // A new title leaves padding behind.
  std::string_view rest = command_line.substr(0, command_line.find_last_not_of('\0') + 1);
  std::vector<std::string> arguments;
  while (!rest.empty()) arguments.emplace_back(take(rest, '\0'));
  return arguments;
}

std::vector<std::string> arguments_of(pid_t pid, std::size_t most_bytes) {
  return parse_arguments(read_file(file_of(pid, "cmdline"), most_bytes));
}

Executable executable_of(pid_t pid) {
  constexpr std::string_view kDeleted = " (deleted)";
  Executable executable{read_link(file_of(pid, "exe"))};
  executable.deleted = executable.path.ends_with(kDeleted);
  if (executable.deleted) executable.path.resize(executable.path.size() - kDeleted.size());
  return executable;
}

std::string file_of(pid_t pid, std::string_view name) {
  return ("/proc/" + std::to_string(pid) + '/').append(name);
}

}  // namespace deskgate::procfs
