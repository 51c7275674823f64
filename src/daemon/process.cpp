#include "daemon/process.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <csignal>

#include "base/failure.h"

namespace deskgate::daemon {

void protect_memory() {
  if (::prctl(PR_SET_DUMPABLE, 0) != 0) fail(Code::failed, "Cannot turn off core dumps and tracing.");
}

Shutdown::Shutdown() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A closed pipe or a full quota is an error for the one write, not the end of the daemon.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  // Inherited as ignored, it would discard the exit status of every child.
  std::signal(SIGCHLD, SIG_DFL);
  listener_ = std::jthread([this, signals] {
    int received = 0;
    sigwait(&signals, &received);
    source_.request_stop();
  });
}

Shutdown::~Shutdown() {
  pthread_kill(listener_.native_handle(), SIGINT);
}

}  // namespace deskgate::daemon
