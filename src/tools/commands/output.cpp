#include "tools/commands/output.h"

#include "base/failure.h"
#include "base/utf8.h"

namespace deskgate::tools::commands {

void Excerpt::add(std::string_view bytes) {
  total_ += bytes.size();
  const std::string_view first = bytes.substr(0, kHeadBytes - head_.size());
  head_ += first;
  tail_ += bytes.substr(first.size());
  if (tail_.size() > kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
}

std::string Excerpt::text() const {
  const std::uint64_t left_out = total_ - head_.size() - tail_.size();
  if (left_out == 0) return utf8::scrub(head_ + tail_);
  return utf8::scrub(
      fmt::format("{}\n[{} bytes left out. To get them, send the output to a file or a filter.]\n{}", head_,
                  left_out, tail_));
}

LogFile::LogFile(std::filesystem::path file) : file_(std::move(file)) {
  open();
  if (!stream_) fail(Code::failed, "Cannot write the command's log, {}.", file_.string());
}

// A full disk loses output, and is no reason to end the command.
void LogFile::add(std::string_view bytes) {
  if (size_ >= kMostBytes) {
    std::error_code deleted;
    std::filesystem::rename(file_, file_.string() + ".1", deleted);
    open();
  }
  stream_.clear();
  stream_ << bytes << std::flush;
  size_ += bytes.size();
}

void LogFile::open() {
  using std::filesystem::perms;
  std::error_code shows_in_stream;
  std::filesystem::create_directories(file_.parent_path(), shows_in_stream);
  stream_ = std::ofstream(file_, std::ios::binary);
  std::filesystem::permissions(file_, perms::owner_read | perms::owner_write, shows_in_stream);
  size_ = 0;
}

}  // namespace deskgate::tools::commands
