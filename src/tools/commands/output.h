// Where a command's output goes. However much it prints, each takes a bounded amount.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace deskgate::tools::commands {

// The start and the end of a text.
class Excerpt {
 public:
  static constexpr std::size_t kHeadBytes = 10'000;
  static constexpr std::size_t kTailBytes = 20'000;

  void add(std::string_view bytes);
  // Valid UTF-8, with a line in place of what was left out.
  std::string text() const;

 private:
  std::string head_;
  std::string tail_;
  std::uint64_t total_ = 0;
};

// A file that only the user can read. When it is full it becomes FILE.1, so the latest output is always
// there.
class LogFile {
 public:
  static constexpr std::size_t kMostBytes = 5'000'000;

  explicit LogFile(std::filesystem::path file);
  void add(std::string_view bytes);

 private:
  void open();

  std::filesystem::path file_;
  std::ofstream stream_;
  std::size_t size_ = 0;
};

}  // namespace deskgate::tools::commands
