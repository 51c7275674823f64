// A process of its own that keeps the guards while the sandbox runs, and sweeps up after it. So that is done
// even if `deskgate run` is killed.
#pragma once

#include <list>

#include "cli/sandbox/guard.h"
#include "cli/sandbox/namespaces.h"

namespace deskgate::cli::sandbox {

class Warden {
 public:
  using Tell = void (*)(std::string_view sentence);

  // Forks, so there must be no other thread yet. `tell` is called at the end, when the terminal is free.
  Warden(std::list<Guard>& guards, const Namespaces& namespaces, Tell tell);
  Warden(const Warden&) = delete;
  // Ends the sandbox, and returns once it has been swept.
  ~Warden();

  // Readable if the warden has given up or was killed. The sandbox must then end.
  int gone() const { return lifeline_.get(); }

 private:
  void keep_watch(std::vector<std::string>& sentences) const;
  void finish(std::vector<std::string> sentences) const;

  std::list<Guard>& guards_;
  const Namespaces& namespaces_;
  const Tell tell_;
  // Each of the two processes learns by it that the other is done.
  Descriptor lifeline_;
  pid_t pid_ = 0;
};

}  // namespace deskgate::cli::sandbox
