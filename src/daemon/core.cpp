#include "daemon/core.h"

#include <fcntl.h>
#include <sys/file.h>

#include "store/files.h"

namespace deskgate::daemon {
namespace {

// The kernel lets go of it however the daemon ends.
Descriptor lock(const std::filesystem::path& file) {
  Descriptor locked = store::open_private(file, O_RDWR | O_CREAT);
  if (::flock(locked.get(), LOCK_EX | LOCK_NB) != 0) {
    fail(Code::busy, "deskgate is already running for this user. See `deskgate status`.");
  }
  return locked;
}

}  // namespace

SoleInstance::SoleInstance(const Paths& paths)
    : runtime_(lock(paths.runtime / "daemon.lock")), state_(lock(paths.state / "state.lock")) {
  paths.prepare();
}

Core::Core(Paths own) : paths(std::move(own)), state(paths.database(), store::local_token(paths.token())) {}

}  // namespace deskgate::daemon
