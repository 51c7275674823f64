// What every tool has while it works.
#pragma once

#include "base/failure.h"
#include "platform/linux/confined/confined.h"
#include "tools/filetools/job.h"

namespace deskgate::platform::filetools {

using tools::filetools::Source;

enum class Format { unknown, jpeg, png, webp, gif, tiff, heic, avif, pdf };

// With its dot.
std::string_view extension_of(Format format);

// A source's bytes, which cost no memory until they are read.
class Input {
 public:
  explicit Input(const Source& given);
  Input(const Input&) = delete;
  ~Input();

  // By its content, whatever it is called.
  Format format() const;

  const Source& source;
  std::string_view bytes;
};

struct Work {
  const tools::filetools::Job& job;
  api::FileOptions options;

  void write_result(const std::string& name, std::string_view bytes) const;
  // Keeps the result only if it is the smaller, and else a copy of the input.
  void write_smaller(const Input& input, std::string_view result) const;
  // The option `name`, or else `otherwise`, ending in `extension` just once.
  std::string chosen_name(const std::string& otherwise, std::string_view extension) const;

  // Runs a program in the scratch folder, with the source, if any, as /dev/stdin.
  Outcome run(std::vector<std::string> command, const Source* source = nullptr) const;
};

void say(const json::object& message);
void note(const Source& about, std::string_view sentence);
void report_progress(std::string_view noun, std::size_t done, std::size_t count);

// Whatever goes wrong in `step` is told of that file.
void concerning(const Source& source, const std::function<void()>& step);
[[noreturn]] void damaged(std::string_view kind);

void write_file(const std::filesystem::path& path, std::string_view bytes);
std::string read_file(const std::filesystem::path& path);

}  // namespace deskgate::platform::filetools
