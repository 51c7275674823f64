#include "daemon/process.h"

#include <semaphore.h>
#include <sys/prctl.h>

#include <csignal>

#include "base/failure.h"

namespace deskgate::daemon {
namespace {

// Posting is one of the few things that a signal handler may do.
sem_t shutdown_asked;

}  // namespace

void protect_memory() {
  if (::prctl(PR_SET_DUMPABLE, 0) != 0) fail(Code::failed, "Cannot turn off core dumps and tracing.");
}

// Signals are handled, never blocked or ignored: the apps that the daemon starts would inherit either.
Shutdown::Shutdown() {
  ::sem_init(&shutdown_asked, 0, 0);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP})
    std::signal(signal, [](int) { ::sem_post(&shutdown_asked); });
  // A closed pipe or a full quota is an error for the one write, not the end of the daemon.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  // Inherited as ignored, it would discard the exit status of every child.
  std::signal(SIGCHLD, SIG_DFL);
  listener_ = std::jthread([this] {
    while (::sem_wait(&shutdown_asked) != 0) continue;
    source_.request_stop();
  });
}

Shutdown::~Shutdown() {
  ::sem_post(&shutdown_asked);
}

}  // namespace deskgate::daemon
