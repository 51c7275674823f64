// Starting programs, and passing descriptors between the sandbox and the outside.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"

namespace deskgate::cli::sandbox {

using Words = std::vector<std::string>;

// Returns `result`, or throws with errno's reason if that is negative: "Cannot `doing`: …".
int must(long result, std::string_view doing);

// Whether `path` is `folder`, or lies under it.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// Empty if there is no such program in those folders, which colons divide. The default is the system's own,
// since the PATH may hold one that the agent writes to.
std::filesystem::path find_program(
    const std::string& name,
    std::string_view search = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin");

// The agent can swap any name in its folders at any moment. So this follows no link on the way, and what is
// then done to `place_of` the result is done to that very file. Invalid if it cannot be reached so.
Descriptor hold(const std::filesystem::path& path);
std::filesystem::path place_of(const Descriptor& held);
// Gives its owner all permissions on a folder. False if that fails.
bool open_up(const std::filesystem::path& folder);
// None unless it is a regular file of at most 1 MiB. A pipe in its place does not make this wait.
std::optional<std::string> small_text(const std::filesystem::path& file);

// Takes some of the events that wait on an inotify descriptor. False if there were none.
bool read_events(
    const Descriptor& watcher,
    const std::function<void(int watch, std::uint32_t mask, const std::filesystem::path& name)>& each);

// As exec wants them. They point into `words`.
std::vector<char*> pointers_to(const Words& words);

// A program in a session of its own. It is killed if it outlives this.
class Child {
 public:
  // It gets only these descriptors: by its number, ours.
  Child(const Words& command, const Words& environment, const std::map<int, int>& descriptors);
  Child(const Child&) = delete;
  ~Child();

  // Readable once it has ended.
  int ended() const { return handle_.get(); }
  // Its exit code, as a shell would give it.
  int wait();

 private:
  pid_t pid_ = 0;
  Descriptor handle_;
};

// A file in memory, to give a program as input or to take its output.
Descriptor memory_file(std::string_view text = "");
// Its beginning, without the blanks around it.
std::string text_in(const Descriptor& file);

struct Handover {
  // As the receiver numbers processes. 0 if the sender ended first.
  pid_t sender = 0;
  Descriptor descriptor;
};

// A connected pair, of which the first can receive.
std::pair<Descriptor, Descriptor> open_channel();
void hand_over(int channel, int descriptor);
Handover take_over(int channel);

}  // namespace deskgate::cli::sandbox
