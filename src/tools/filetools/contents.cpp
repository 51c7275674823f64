#include "tools/filetools/contents.h"

#include <algorithm>

#include "base/failure.h"
#include "base/pattern.h"
#include "base/text.h"

namespace deskgate::tools::filetools {
namespace {

bool takes(api::FileTool tool, const std::string& extension) {
  using enum api::FileTool;
  static const RE2 kImage(R"(\.(?:jpe?g|png|webp|hei[cf]|avif|tiff?|gif))");
  static const RE2 kArchive(R"(\.(?:zip|7z|tar|t?gz|t?bz2|t?xz|zst))");
  if (tool == unzip) return full_match(extension, kArchive);
  const bool only_pdfs = tool == compress_pdf || tool == merge_pdf || tool == split_pdf || tool == ocr_pdf;
  return extension == ".pdf" ? only_pdfs || tool == strip_metadata
                             : !only_pdfs && full_match(extension, kImage);
}

// Each run of digits is made as long as any other.
std::string sorting_key(const std::filesystem::path& file) {
  static const RE2 kNumber(R"(\d+)");
  static const RE2 kPadded(R"(0*(\d{20}))");
  std::string key = fold(file.filename().native());
  RE2::GlobalReplace(&key, kNumber, R"(00000000000000000000\0)");
  RE2::GlobalReplace(&key, kPadded, R"(\1)");
  return key;
}

}  // namespace

std::vector<std::filesystem::path> files_for(const api::FileToolSpec& spec,
                                             const std::filesystem::path& folder) {
  std::vector<std::pair<std::string, std::filesystem::path>> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::filesystem::path& file = entry->path();
    if (entry->is_symlink() || !entry->is_regular_file() || file.filename().native().starts_with('.'))
      continue;
    if (takes(spec.tool, fold(file.extension().native()))) found.emplace_back(sorting_key(file), file);
  }
  if (error) fail(Code::failed, "Cannot list {}: {}.", folder.string(), error.message());
  if (found.empty()) {
    fail(Code::invalid_params, "{} has no file directly in it that {} takes: {}.", folder.string(),
         name_of(spec.tool), spec.takes);
  }
  std::ranges::sort(found);
  std::vector<std::filesystem::path> files;
  files.reserve(found.size());
  for (auto& [key, file] : found) files.push_back(std::move(file));
  return files;
}

}  // namespace deskgate::tools::filetools
