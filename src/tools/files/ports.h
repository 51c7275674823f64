// What Files needs from the outside.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "tools/files/held_file.h"
#include "tools/papers/paper.h"

namespace deskgate::tools::files {

// For the index, a reader yields to other work, and reads only the first pages of a scan.
enum class Purpose { index, reading };

class Reader {
 public:
  virtual ~Reader() = default;
  // Throws a Failure that names the cause, and neither names nor quotes the file: failed if that lies in the
  // file, else unsupported, timeout or stopped.
  virtual papers::Document read(const HeldFile& file, Purpose purpose, const std::stop_token& stop) = 0;
};

class Watcher {
 public:
  struct Changes {
    // Folders in which a file changed.
    std::set<std::string> folders;
    // Folders that came or went, with all that is under them.
    std::set<std::string> trees;
    // There was more than could be told.
    bool lost = false;
  };

  virtual ~Watcher() = default;
  // False if watches have run out.
  virtual bool watch(const std::string& folder) = 0;
  // Returns nothing if `patience` or `stop` comes first.
  virtual Changes wait(Duration patience, const std::stop_token& stop) = 0;
};

// What was found in each file, kept so that a restart reads none again. It holds no name and no text. Losing
// it costs only time, so nothing here throws.
class Cache {
 public:
  using Records = std::vector<std::pair<Stamp, std::string>>;

  virtual ~Cache() = default;
  virtual Records load() = 0;
  virtual void save(const Records& records) = 0;
  virtual void forget(const std::vector<Stamp>& stamps) = 0;
  virtual void destroy() = 0;
};

struct Ports {
  Reader& reader;
  Cache& cache;
  std::function<std::unique_ptr<Watcher>()> new_watcher;
  // Called on each of the index's threads, to make it yield to other work.
  std::function<void()> lower_priority;
};

}  // namespace deskgate::tools::files
