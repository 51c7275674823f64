// Runs a program on a user's file: with limits, no network, a bare environment and no other open file.
#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/descriptor.h"

namespace deskgate::platform {

struct Job {
  // The program is an absolute path, or a name in PATH.
  std::vector<std::string> command;
  // Its standard input, which it can also open as /dev/stdin. By default, nothing.
  int input = -1;
  // Its descriptors 3, 4 and so on, which it can open as /dev/fd/3.
  std::vector<int> more_inputs;
  // As "NAME=value", beside PATH and a UTF-8 locale.
  std::vector<std::string> environment;
  std::filesystem::path folder = "/";
  // Gets its output piece by piece while it runs. It must not throw.
  std::function<void(std::string_view)> on_output;

  Duration time = 60s;
  std::size_t memory_bytes = std::size_t{2} << 30U;
  // Of each file that it writes, its output included.
  std::size_t file_bytes = std::size_t{256} << 20U;
  // It gets only the processor time that nothing else wants.
  bool background = false;
};

struct Outcome {
  // The exit code, or 128 and the signal that ended it.
  int status = 0;
  std::string output;
  // The start of what it wrote to standard error.
  std::string errors;
};

// Throws unsupported if the program is not installed, timeout, or stopped. No process is left either way.
Outcome run_confined(const Job& job, const std::stop_token& stop);

// A file in memory, to hand bytes to a job.
Descriptor memory_file(std::string_view bytes = "");

}  // namespace deskgate::platform
