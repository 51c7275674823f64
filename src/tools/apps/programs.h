// The port that says which app a process is, and starts apps.
#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

namespace deskgate::apps {

using Pid = int;

// From the process and the files behind it, never from a title, a window class or an accessible name.
struct Identity {
  std::string id;
  std::string name;
  // The file name of the program or script.
  std::string program;
  // Names the program's bytes, for `Programs::publisher`. Two processes of one program have the same.
  std::string source;
  std::string icon;
  // The freedesktop.org menu categories.
  std::vector<std::string> categories;
  // The ids and names of the other launchers of this program.
  std::vector<std::string> aliases;
};

struct Launcher {
  std::string id;
  std::string name;
  std::vector<std::string> categories;
  bool takes_files = false;
  // The app that it starts.
  Identity app;
};

class Programs {
 public:
  virtual ~Programs() = default;
  // Nothing if the process is gone, or closed to inspection.
  virtual std::optional<Identity> identify(Pid pid) = 0;
  // What vouches for the app's bytes. Slow the first time.
  virtual std::string publisher(const Identity& app) = 0;
  // Whether the process holds the controlling end of a terminal.
  virtual bool hosts_terminal(Pid pid) = 0;
  virtual std::vector<Launcher> launchers() = 0;
  // Gives the exit status of the process that was started, once it ends. A signal counts as 128 and its
  // number.
  virtual std::shared_future<int> launch(const Launcher& launcher, const std::vector<std::string>& files) = 0;
};

}  // namespace deskgate::apps
