#pragma once

#include <memory>

#include "tools/filetools/job.h"

namespace deskgate::tools::filetools {

struct Request {
  api::FileTool tool;
  // Absolute.
  std::vector<std::filesystem::path> files;
  json::object options;
};

// What the card shows, and all that runs.
struct Order {
  // One of the files or folders that were asked for.
  struct Given {
    std::filesystem::path path;
    bool folder = false;
    // Of a folder, all that it holds.
    std::uint64_t bytes = 0;
    std::size_t files = 0;
    std::size_t hidden_files = 0;
  };

  const api::FileToolSpec& spec;
  // With the defaults filled in.
  json::object options;
  std::vector<std::string> dropped_options;
  std::vector<Given> given;
  // The same, with what the folders hold.
  std::vector<Source> sources;
  Notes notes;
  // No other order is given this folder's name while this one lives.
  std::shared_ptr<const std::filesystem::path> output;

  // Checks the options and finds the files, without opening any. The output is left to the caller.
  static Order of(const Request& request);

  std::uint64_t bytes() const;
  // "Compress images: 3 files, 12 MB".
  std::string title() const;
  // Throws stale if a source has changed, or something has taken the output's name.
  void recheck() const;
};

// The names, until they have said enough: "a.jpg, b.jpg, c.jpg and 5 more".
std::string summary_of(const Order& order);

}  // namespace deskgate::tools::filetools
