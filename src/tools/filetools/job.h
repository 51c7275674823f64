// The port to the process that opens the user's files. Nothing in the daemon parses one.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "api/file_tools.h"
#include "tools/filetools/source.h"

namespace deskgate::tools::filetools {

struct Job {
  api::FileTool tool;
  // Only those that the tool takes, already checked.
  json::object options;
  std::vector<Source> sources;
  // An empty folder for the results, and one for whatever else the work needs. With neither, the job is only
  // to check that the work could be done.
  std::filesystem::path results;
  std::filesystem::path scratch;
  // How many cores it may keep busy.
  std::size_t lanes = 1;

  bool only_checks() const { return results.empty(); }

  // File names are bytes, so this text need not be valid UTF-8.
  std::string encode() const;
  static Job decode(std::string_view text);
};

// What the user should know of a result, as whole sentences.
using Notes = std::vector<std::string>;
using Progress = std::function<void(std::string_view message)>;

class Worker {
 public:
  virtual ~Worker() = default;
  // Throws a failure that names the file and the cause. However it ends, nothing of the job still runs.
  virtual Notes work(const Job& job, const std::stop_token& stop, const Progress& progress) = 0;
};

}  // namespace deskgate::tools::filetools
