// One folder of the index.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/files/file_types.h"
#include "tools/files/held_file.h"
#include "tools/papers/paper.h"

namespace deskgate::tools::files {

// What is known of a file's content.
struct Reading {
  bool done = false;
  // Where it waits to be read, if it does.
  std::string queued_as;
  // None if there is nothing to say of it.
  std::shared_ptr<const papers::Paper> paper;
};

struct Entry {
  std::string name;
  std::int64_t size = 0;
  Stamp stamp = 0;
  TypeOfFile type;
  // None unless its type is readable.
  std::shared_ptr<Reading> reading;

  const papers::Paper* paper() const { return reading ? reading->paper.get() : nullptr; }
};

// A Bloom filter of a text's trigrams. It lets a search for a rare word pass over most folders.
class Trigrams {
 public:
  Trigrams() : Trigrams("") {}
  explicit Trigrams(std::string_view text);
  bool may_hold(std::string_view word) const;

 private:
  std::size_t place_of(std::string_view text) const;
  std::vector<bool> seen_;
};

// A Bloom filter of a text's pairs of bytes: a name that holds a word has all of the word's bits.
std::uint64_t pairs_in(std::string_view text);

// What every search needs of a file. It is kept apart from the entry, so that a search reads little memory.
struct Key {
  std::uint64_t pairs = 0;
  // Seconds since 1970.
  std::int64_t modified = 0;
  // Its part of Folder::names.
  std::uint32_t start = 0;
  std::uint32_t size = 0;
};

struct Folder {
  std::string masked_path;
  // What a search matches: each file's name, masked and in plain letters.
  std::string names;
  Trigrams trigrams;
  // One of each for every file, in the same order.
  std::vector<Key> keys;
  std::vector<Entry> entries;

  std::string_view name_of(const Key& key) const {
    return std::string_view(names).substr(key.start, key.size);
  }
  const Entry& entry_of(const Key& key) const { return entries[&key - keys.data()]; }
};

// By their real paths.
using Folders = std::map<std::string, Folder>;

struct Listing {
  Folder folder;
  std::vector<std::string> subfolders;
};

// Leaves out links, hidden names and whatever is neither file nor folder. None if it cannot be opened.
std::optional<Listing> list_folder(const std::string& path);

std::string path_in(const std::string& folder, std::string_view name);

}  // namespace deskgate::tools::files
