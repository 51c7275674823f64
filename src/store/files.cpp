#include "store/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/bytes.h"
#include "base/failure.h"
#include "base/text.h"

namespace deskgate::store {
namespace {

constexpr std::string_view kTokenPrefix = "dg_";
constexpr std::size_t kTokenBytes = 32;

void check(bool succeeded, const std::filesystem::path& file) {
  if (!succeeded)
    fail(Code::failed, "Cannot use {}: {}.", file.string(), std::generic_category().message(errno));
}

}  // namespace

Descriptor open_private(const std::filesystem::path& file, int flags) {
  // Without O_NONBLOCK, a pipe in the file's place would hang the daemon.
  const auto open = [&] { return Descriptor(::open(file.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0600)); };
  Descriptor opened = open();
  if (!opened && errno == ENOENT) {
    std::error_code told_by_open;
    std::filesystem::create_directories(file.parent_path().parent_path(), told_by_open);
    ::mkdir(file.parent_path().c_str(), 0700);
    opened = open();
  }
  struct stat status {};
  check(opened && ::fstat(opened.get(), &status) == 0, file);
  if (!S_ISREG(status.st_mode)) fail(Code::failed, "Cannot use {}: it is not a regular file.", file.string());
  check((status.st_mode & 0077) == 0 || ::fchmod(opened.get(), 0600) == 0, file);
  return opened;
}

void write_all(const Descriptor& to, std::string_view bytes, const std::filesystem::path& file) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(to.get(), bytes.data(), bytes.size());
    check(written > 0, file);
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void set_room_aside(const Descriptor& file, std::int64_t bytes) {
  ::fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, bytes);
}

std::string local_token(const std::filesystem::path& file) {
  const Descriptor kept = open_private(file, O_RDWR | O_CREAT);
  std::array<char, 256> buffer{};
  const ssize_t size = ::read(kept.get(), buffer.data(), buffer.size());
  check(size >= 0, file);
  if (size == 0) {
    std::string token = new_token();
    write_all(kept, token + '\n', file);
    check(::fsync(kept.get()) == 0, file);
    return token;
  }
  const std::string_view token = trim({buffer.data(), static_cast<std::size_t>(size)});
  if (token.size() != kTokenPrefix.size() + 2 * kTokenBytes || !is_word(token, "_")) {
    fail(Code::failed, "{} does not hold a token. Delete it, and deskgate makes a new one.", file.string());
  }
  return std::string(token);
}

std::string new_token() {
  return std::string(kTokenPrefix) + random_hex(kTokenBytes);
}

}  // namespace deskgate::store
