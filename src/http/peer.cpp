#include "http/peer.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <vector>

#include "procfs/process.h"

namespace deskgate::http {
namespace {

constexpr int kMostAncestors = 8;
constexpr std::size_t kMostArguments = 16;

struct Process {
  std::string program;
  // After the program's own name.
  std::vector<std::string> arguments;
  pid_t parent = 0;
};

std::optional<ucred> credentials(const Socket& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  const bool known = ::getsockopt(socket.fd(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
  return known ? std::optional(peer) : std::nullopt;
}

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename();
}

Process observe(pid_t pid) {
  std::vector<std::string> words = procfs::arguments_of(pid);
  if (words.empty()) return {};
  words.resize(std::min(words.size(), kMostArguments + 1));
  return {file_name(words.front()), {words.begin() + 1, words.end()}, procfs::parent_of(pid)};
}

bool is_shell(const Process& process) {
  return process.program == "sh" || process.program == "bash" || process.program == "dash" ||
         process.program == "zsh";
}

// An agent runs each command in a shell of its own, which says nothing about who is asking.
bool only_passes_on(const Process& process) {
  return process.program == "deskgate" ||
         (is_shell(process) &&
          std::ranges::any_of(process.arguments, [](auto& word) { return word == "-c" || word == "-lc"; }));
}

// An interpreter is known by its script. Other arguments may hold secrets, and are left out.
std::string known_as(const Process& process) {
  constexpr std::array kInterpreters{"node", "python", "bun", "deno", "ruby", "perl"};
  const bool interprets = is_shell(process) || std::ranges::any_of(kInterpreters, [&](const char* name) {
                            return process.program.starts_with(name);
                          });
  for (const std::string& word : process.arguments) {
    if (!interprets || word == "-c" || word == "-e") break;
    if (!word.empty() && !word.starts_with('-')) return process.program + ' ' + file_name(word);
  }
  return process.program;
}

}  // namespace

bool is_same_user(const Socket& socket) {
  const std::optional<ucred> peer = credentials(socket);
  return peer && peer->uid == ::geteuid();
}

std::string describe_peer(const Socket& socket) {
  pid_t pid = credentials(socket).value_or(ucred{}).pid;
  Process process = observe(pid);
  if (process.program.empty()) return "";
  const std::string connected = process.program;
  for (int step = 0; step < kMostAncestors && only_passes_on(process); ++step) {
    Process parent = observe(process.parent);
    if (parent.program.empty()) break;
    pid = process.parent;
    process = std::move(parent);
  }
  return fmt::format("{} (pid {}){}", known_as(process), pid,
                     process.program == connected ? "" : ", through " + connected);
}

}  // namespace deskgate::http
