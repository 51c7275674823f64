#pragma once

#include <span>

#include "api/spec.h"

namespace deskgate::api {

DESKGATE_ENUM(FileTool, compress_images, resize_images, convert_images, strip_metadata, compress_pdf,
              merge_pdf, split_pdf, images_to_pdf, ocr_pdf, zip, unzip);

// The options of all the file tools. Each tool takes some of them.
struct FileOptions {
  std::int64_t quality = 80;
  std::optional<std::int64_t> width;
  std::optional<std::int64_t> height;
  std::string format = "jpeg";
  std::int64_t dpi = 150;
  std::optional<std::string> pages;
  std::string page_size = "a4";
  std::optional<std::string> language;
  std::optional<std::string> name;
  Fields fields();
};

struct FileToolSpec {
  FileTool tool;
  std::string_view title;
  std::string_view description;
  // In words, for people.
  std::string_view takes;
  // What the folder of results is called.
  std::string_view folder;
  std::vector<std::string_view> options;
  // All its inputs go into one result.
  bool combines = false;
  std::size_t fewest_files = 1;

  // The fields of `values` that this tool takes.
  Fields fields(FileOptions& values) const;
};

std::span<const FileToolSpec> file_tools();
const FileToolSpec& spec_of(FileTool tool);

struct ListFileTools {
  static constexpr About about{
      .name = "list_file_tools",
      .title = "List the file tools",
      .kind = Kind::read,
      .read_only = true,
      .description = "Lists what run_tool can do with images, PDFs and archives, with options and limits."};
  static Fields fields() { return {}; }
};

struct RunTool {
  static constexpr std::int64_t kMostFiles = 2'000;
  static constexpr About about{
      .name = "run_tool",
      .title = "Run a file tool",
      .kind = Kind::action,
      .description =
          "Compresses, resizes, converts, merges, splits, OCRs, zips or unzips the user's files. Asks every "
          "time, so give all the files at once. Originals stay untouched: returns {output, files}, where "
          "output is a new folder beside the first file."};
  std::string tool;
  std::vector<std::string> files;
  json::object options;
  Fields fields();
};

}  // namespace deskgate::api
