// What the storage tools need from the operating system.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "tools/system/shared/watchdog.h"

namespace deskgate::tools::system {

using Path = std::filesystem::path;

struct Sized {
  Path path;
  std::uint64_t bytes = 0;
};

// A count, with the first few.
struct Examples {
  std::uint64_t count = 0;
  std::vector<Path> paths;
};

// Bytes are those on disk. Lists have the largest first.
struct Usage {
  std::uint64_t bytes = 0;
  std::uint64_t file_count = 0;
  // Those directly in it.
  std::uint64_t subfolder_count = 0;
  std::vector<Sized> subfolders;
  // From any depth.
  std::vector<Sized> files;
  std::vector<Sized> notable;
  Examples unreadable;
  Examples mounts;
};

// What a measurement is to keep.
struct Interest {
  std::size_t largest = 0;
  std::size_t notable = 0;
  // A folder is notable for its name, or for that of something in it.
  bool (*by_name)(std::string_view parent, std::string_view name) = nullptr;
  bool (*by_entry)(std::string_view name) = nullptr;
};

class Disk {
 public:
  virtual ~Disk() = default;
  // One for each path. No link is followed and no mount entered, and a file with several names counts once in
  // all.
  virtual std::vector<Usage> measure(const std::vector<Path>& paths, const Interest& interest,
                                     Pulse& pulse) = 0;
  // Whether git tracks a file in the folder, or may: a repository that cannot be read counts.
  virtual bool holds_tracked_files(const Path& folder) = 0;
};

// One file, folder or link, whatever becomes of its path.
class HeldItem {
 public:
  virtual ~HeldItem() = default;
  // Whether its path still leads to it, through no link.
  virtual bool is_in_place() const = 0;
  // Where it will be in the Trash. No other item ever gets that name.
  virtual const Path& slot() const = 0;
  virtual void move() const = 0;
};

// Whatever fails throws the reason, as a clause, and leaves things as they were.
class Trash {
 public:
  virtual ~Trash() = default;
  // Changes nothing.
  virtual std::unique_ptr<HeldItem> hold(const Path& path) = 0;
  virtual bool holds(const Path& slot) = 0;
  // Makes missing parents. Never overwrites.
  virtual void restore(const Path& slot, const Path& original) = 0;
  // Drops the Trash's record of an item that never arrived.
  virtual void forget(const Path& slot) = 0;
  // This one can fail halfway.
  virtual void erase(const Path& slot) = 0;
};

}  // namespace deskgate::tools::system
