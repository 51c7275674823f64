// What the sandbox is given: its files, as bubblewrap's arguments, and its environment.
#pragma once

#include <list>

#include "cli/clients/known.h"
#include "cli/sandbox/guard.h"
#include "cli/sandbox/system.h"

namespace deskgate::cli::sandbox {

// Inside. The socket is where a client in a container looks for it.
inline constexpr std::string_view kSocket = "/run/deskgate/api.sock";
inline constexpr std::string_view kProgramFolder = "/run/deskgate/bin";
inline constexpr std::string_view kSettingsFolder = "/run/deskgate/settings";
inline constexpr std::string_view kNameServerFile = "nameserver 10.0.2.3\n";

// The descriptors that bubblewrap is started with, after the standard three.
inline constexpr int kChannel = 3;
inline constexpr int kNameServer = 4;

struct Options {
  Words command;
  // The caller.
  std::string name;
  std::string project = ".";
  Words shared;
  Words read_only;
  // NAME, or NAME=VALUE.
  Words variables;
  std::vector<std::uint16_t> ports;
};

// The client that this command starts, if deskgate knows it.
std::optional<clients::Known> client_started_by(const std::string& program);

class Layout {
 public:
  using Path = std::filesystem::path;

  // Throws if a folder must not be shared.
  explicit Layout(Options options);

  const std::string& caller() const { return options_.name; }
  Words environment() const;
  // Puts the guards in place.
  Words mounts();
  std::list<Guard>& guards() { return guards_; }

 private:
  Path shareable(const std::string& given, bool writable) const;
  bool is_writable(const Path& path) const;
  void add_system();
  void add_folders();
  void add_program(const std::string& name, bool with_interpreter);
  void add_settings();
  void add(std::initializer_list<std::string> words);
  void bind(const char* how, const Path& source, const Path& place);

  Options options_;
  std::optional<clients::Known> client_;
  Paths paths_ = Paths::of_client();
  Path home_ = std::filesystem::weakly_canonical(paths_.home);
  Path project_;
  // Whether each is writable. A folder comes before those in it.
  std::map<Path, bool> folders_;
  Path private_home_;
  std::list<Guard> guards_;
  Words mounts_;
};

}  // namespace deskgate::cli::sandbox
