#include "cli/install/programs.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <csignal>

#include "base/failure.h"
#include "base/paths.h"

namespace deskgate::cli::install {

std::filesystem::path on_path(const std::string& name) {
  return sandbox::find_program(name, variable("PATH").value_or("/usr/bin:/bin"));
}

Words own_environment() {
  Words entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

Errand::Outcome Errand::attempt() const {
  Words words = command;
  words[0] = on_path(command[0]);
  if (words[0].empty()) return {.said = command[0] + " is not installed."};

  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor output = sandbox::memory_file();
  const Descriptor errors = sandbox::memory_file();
  std::map<int, int> descriptors{{0, nothing.get()}, {1, output.get()}, {2, errors.get()}};
  if (holding != nullptr) descriptors[3] = holding->get();
  sandbox::Child child(words, environment, descriptors);
  const std::stop_callback end(stop, [&] { ::syscall(SYS_pidfd_send_signal, child.ended(), SIGKILL, 0, 0); });
  const int status = child.wait();
  if (status == 0) return {.succeeded = true, .said = sandbox::text_in(output)};
  const std::string said = sandbox::text_in(errors);
  return {.said = said.empty() ? fmt::format("{} ended with {}.", command[0], status) : said};
}

std::string Errand::run() const {
  Outcome outcome = attempt();
  if (!outcome.succeeded) fail(Code::failed, "{}", outcome.said);
  return std::move(outcome.said);
}

}  // namespace deskgate::cli::install
