#include "cli/clients/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <ranges>
#include <vector>

#include "base/descriptor.h"
#include "base/failure.h"
#include "base/finally.h"

namespace deskgate::cli::clients {
namespace {

namespace fs = std::filesystem;

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines.emplace_back(line.begin(), line.end());
    if (lines.back().ends_with('\r')) lines.back().remove_suffix(1);
  }
  if (text.ends_with('\n')) lines.pop_back();
  return lines;
}

// Unlike `canonical`, it follows a link to a file that is yet to be made.
fs::path behind_links(const fs::path& file) {
  const fs::path resolved = fs::weakly_canonical(file);
  return fs::is_symlink(resolved) ? behind_links(resolved.parent_path() / fs::read_symlink(resolved))
                                  : resolved;
}

}  // namespace

std::string read_text(const fs::path& file) {
  if (!fs::exists(file)) return "";
  if (!fs::is_regular_file(file)) fail(Code::invalid_params, "{} is not a regular file.", file.string());
  if (fs::file_size(file) > kMostFileBytes) {
    fail(Code::invalid_params, "{} is over {} MiB.", file.string(), kMostFileBytes >> 20U);
  }
  std::ifstream stream(file);
  if (!stream) fail(Code::failed, "Cannot read {}: {}.", file.string(), std::strerror(errno));
  std::string text(std::istreambuf_iterator<char>(stream), {});
  if (text.find('\0') != std::string::npos) {
    fail(Code::invalid_params, "{} is not UTF-8 text. If it is UTF-16, save it as UTF-8.", file.string());
  }
  return text;
}

void replace_text(const fs::path& file, std::string_view before, std::string_view after) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) fail(Code::failed, "Cannot write {}: {}.", file.string(), std::strerror(errno));
  };
  const fs::path target = behind_links(file);
  struct stat old {};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  if (exists && (old.st_mode & S_IWUSR) == 0) {
    fail(Code::failed, "{} is read-only. --print shows the change to make by hand.", file.string());
  }
  fs::create_directories(target.parent_path());

  std::string draft = target.string() + ".XXXXXX";
  const Descriptor out(::mkostemp(draft.data(), O_CLOEXEC));
  check(static_cast<bool>(out));
  const Finally discard([&] { ::unlink(draft.c_str()); });
  while (!after.empty()) {
    const ssize_t written = ::write(out.get(), after.data(), after.size());
    check(written > 0);
    after.remove_prefix(static_cast<std::size_t>(written));
  }
  check(!exists ||
        (::fchown(out.get(), old.st_uid, old.st_gid) == 0 && ::fchmod(out.get(), old.st_mode) == 0));
  check(::fsync(out.get()) == 0);
  if (read_text(target) != before) {
    fail(Code::stale, "Another program changed {} just now. Try again.", file.string());
  }
  check(::rename(draft.c_str(), target.c_str()) == 0);
}

std::string_view newline_of(std::string_view text) {
  const std::size_t first = text.find('\n');
  return first != std::string_view::npos && text.substr(0, first).ends_with('\r') ? "\r\n" : "\n";
}

std::string difference(std::string_view before, std::string_view after) {
  std::vector<std::string_view> gone = split_lines(before);
  std::vector<std::string_view> come = split_lines(after);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(gone, come).in1 - gone.begin());
  while (gone.size() > same && come.size() > same && gone.back() == come.back()) {
    gone.pop_back();
    come.pop_back();
  }
  std::string text = fmt::format("@@ line {} @@\n", same + 1);
  for (const std::string_view line : gone | std::views::drop(same)) text += fmt::format("-{}\n", line);
  for (const std::string_view line : come | std::views::drop(same)) text += fmt::format("+{}\n", line);
  return text;
}

}  // namespace deskgate::cli::clients
