#include "platform/linux/reader/programs.h"

#include <cstring>

#include "base/failure.h"
#include "base/text.h"
#include "platform/linux/extract/limits.h"

namespace deskgate::platform {

Outcome Programs::run(std::vector<std::string> command, const Descriptor& input) const {
  // The most that a page takes as an image.
  constexpr std::size_t kMostOutput = std::size_t{64} << 20U;
  const std::string program = std::filesystem::path(command.front()).filename();
  ::lseek(input.get(), 0, SEEK_SET);
  // Files are read side by side, so more threads in one program only get in each other's way.
  Outcome outcome =
      run_confined({.command = std::move(command),
                    .input = input.get(),
                    .environment = {"OMP_THREAD_LIMIT=1", "VIPS_CONCURRENCY=1", "VIPS_BLOCK_UNTRUSTED=1"},
                    .time = purpose == tools::files::Purpose::index ? 300s : 120s,
                    .file_bytes = kMostOutput,
                    .background = purpose == tools::files::Purpose::index},
                   stop);
  if (outcome.output.size() == kMostOutput)
    fail(Code::failed, "The file has more than {} MB of text.", kMostTextBytes / 1'000'000);
  if (outcome.status > 128)
    fail(Code::failed, "The file is damaged or too complex: {} gave up on it.", program);
  return outcome;
}

std::string Programs::output_of(std::vector<std::string> command, const Descriptor& input,
                                std::string_view what) const {
  Outcome outcome = run(std::move(command), input);
  if (outcome.status == 0) return std::move(outcome.output);
  if (outcome.errors.find("Incorrect password") != std::string::npos) {
    fail(Code::failed, "{}", kEncrypted);
  }
  fail(Code::failed, "The file is damaged, or is no {}.", what);
}

std::string Programs::left_out_of(int scanned_pages) const {
  if (scanned_pages <= most_scanned_pages()) return "";
  return fmt::format("Only the first {} of its {} scanned pages were read.", most_scanned_pages(),
                     scanned_pages);
}

std::string extract(const Programs& programs, const Descriptor& file, const std::string& extension) {
  Outcome outcome = programs.run({programs.extractor, extension}, file);
  if (outcome.status == 0) return std::move(outcome.output);
  // Its own messages quote nothing, and come on its output. What its libraries say is dropped.
  fail(outcome.status == 1 ? Code::failed : Code::unsupported, "{}",
       !outcome.output.empty() ? shorten(outcome.output, 200)
                               : "deskgate-extract cannot start. Install deskgate again.");
}

bool holds(const Descriptor& file, std::string_view bytes) {
  std::string block(std::size_t{256} * 1024, '\0');
  for (off_t at = 0;; at += std::ssize(block) - std::ssize(bytes)) {
    const ssize_t size = std::max<ssize_t>(::pread(file.get(), block.data(), block.size(), at), 0);
    if (::memmem(block.data(), size, bytes.data(), bytes.size()) != nullptr) return true;
    if (size < std::ssize(block)) return false;
  }
}

}  // namespace deskgate::platform
