#include "tools/numbers/paths.h"

#include <sys/stat.h>

#include "base/failure.h"
#include "base/utf8.h"
#include "tools/numbers/numbers.h"

namespace deskgate::tools::numbers {
namespace {

namespace fs = std::filesystem;

std::string masked_name_of(const fs::path& file) {
  std::string name = file.filename();
  if (find_numbers(name).empty()) return name;
  std::string tag;
  if (struct stat facts{}; ::lstat(file.c_str(), &facts) == 0) {
    for (auto rest = facts.st_ino; tag.size() < 4; rest /= 26) tag += static_cast<char>('a' + rest % 26);
  }
  return mask_numbers(name, tag);
}

fs::path unmask_name(const fs::path& folder, const std::string& name) {
  std::error_code unreadable;
  // Bytes that are not UTF-8 reach an agent as U+FFFD.
  const bool altered = name.find('[') != std::string::npos || name.find("\ufffd") != std::string::npos;
  if (!altered || fs::exists(fs::symlink_status(folder / name, unreadable))) return folder / name;
  std::vector<fs::path> fitting;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
    if (utf8::scrub(masked_name_of(file)) == name || mask_numbers(file.filename().native()) == name)
      fitting.push_back(file);
  }
  if (fitting.size() > 1) {
    fail(Code::invalid_params, "{} files fit the masked name {}. Give it as it was listed.", fitting.size(),
         name);
  }
  return fitting.empty() ? folder / name : fitting.front();
}

}  // namespace

std::string mask_path(const fs::path& path) {
  fs::path real;
  fs::path masked;
  for (const fs::path& part : path) {
    real /= part;
    masked /= part.has_filename() ? fs::path(masked_name_of(real)) : part;
  }
  return masked;
}

fs::path unmask_path(const fs::path& masked) {
  fs::path real;
  for (const fs::path& part : masked) real = unmask_name(real, part);
  return real;
}

}  // namespace deskgate::tools::numbers
