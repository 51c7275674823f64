#include "tools/filetools/order.h"

#include <fmt/ranges.h>

#include <numeric>

#include "base/failure.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/filetools/contents.h"
#include "tools/filetools/limits.h"
#include "tools/filetools/names.h"

namespace deskgate::tools::filetools {
namespace {

namespace fs = std::filesystem;

void take_options(Order& order, const json::object& asked) {
  constexpr std::size_t kMostNamed = 20;
  constexpr std::size_t kLongestName = 40;
  api::FileOptions values;
  const api::Fields fields = order.spec.fields(values);
  const json::object described = api::schema(fields);
  for (const auto& [name, property] : described.at("properties").get_object()) {
    if (const json::value* preset = property.get_object().if_contains("default"))
      order.options[name] = *preset;
  }
  for (const auto& [name, value] : asked) {
    if (value.is_null()) continue;
    if (std::ranges::count(order.spec.options, std::string_view(name)) > 0) {
      order.options[name] = value;
    } else if (order.dropped_options.size() < kMostNamed) {
      order.dropped_options.push_back(shorten(name, kLongestName));
    }
  }
  if (json::value* format = order.options.if_contains("format"); format != nullptr && format->is_string()) {
    const std::string folded = fold(format->get_string());
    *format = folded == "jpg" ? "jpeg" : folded == "tif" ? "tiff" : folded;
  }
  api::read(fields, order.options);

  if (values.name && (values.name->starts_with('.') || values.name->find('/') != std::string::npos)) {
    fail(Code::invalid_params, "`name` must be a plain file name, with no slash and no dot in front.");
  }
  if (order.spec.tool == api::FileTool::resize_images && !values.width && !values.height) {
    constexpr int kScreenful = 1920;
    order.options["width"] = order.options["height"] = kScreenful;
  }
}

// Links are never followed out of a folder. Returns how many entries were left out.
std::size_t add_contents(Order& order, const Source& folder) {
  Order::Given& given = order.given.back();
  std::size_t left_out = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder.path, error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_symlink() || entry->is_other()) {
      ++left_out;
      continue;
    }
    const std::string name = folder.name + entry->path().string().substr(folder.path.string().size());
    const Source& source = order.sources.emplace_back(Source::at(entry->path(), name));
    given.bytes += source.bytes;
    given.files += source.folder ? 0 : 1;
    given.hidden_files += !source.folder && name.find("/.") != std::string::npos ? 1 : 0;
    if (order.sources.size() > kMostArchiveEntries) break;
  }
  if (error) fail(Code::failed, "Cannot list all of {}: {}.", folder.path.string(), error.message());
  return left_out;
}

void check_source(const Source& source, api::FileTool tool) {
  if (tool == api::FileTool::zip) return;
  const std::string path = source.path.string();
  if (source.bytes == 0) fail(Code::invalid_params, "{} is empty.", path);
  const std::uint64_t most = tool == api::FileTool::unzip ? kMostArchiveBytes : kMostDocumentBytes;
  if (source.bytes > most) fail(Code::invalid_params, "{} is over the limit of {}.", path, size_text(most));
}

// zip takes a folder as it is.
std::vector<fs::path> with_folders_opened(const api::FileToolSpec& spec, const std::vector<fs::path>& given) {
  std::vector<fs::path> files;
  for (const fs::path& path : given) {
    std::error_code told_later;
    const bool opens = spec.tool != api::FileTool::zip && fs::is_directory(path, told_later);
    std::ranges::copy(opens ? files_for(spec, path) : std::vector{path}, std::back_inserter(files));
    if (files.size() > api::RunTool::kMostFiles) break;
  }
  return files;
}

void take_files(Order& order, const std::vector<fs::path>& files) {
  Names names;
  std::size_t left_out = 0;
  for (const fs::path& file : files) {
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error) fail(Code::not_found, "Cannot read {}: {}.", file.string(), error.message());
    const Source source = Source::at(real, names.take(real.filename()));
    check_source(source, order.spec.tool);
    order.sources.push_back(source);
    order.given.push_back({.path = real, .folder = source.folder, .bytes = source.bytes});
    if (source.folder) left_out += add_contents(order, source);
  }
  if (left_out > 0) order.notes.push_back(fmt::format("Links and special files are left out: {}.", left_out));
}

}  // namespace

Order Order::of(const Request& request) {
  Order order{.spec = api::spec_of(request.tool)};
  const std::vector<fs::path> files = with_folders_opened(order.spec, request.files);
  const std::size_t count = files.size();
  if (count < order.spec.fewest_files || count > api::RunTool::kMostFiles) {
    fail(Code::invalid_params, "{} takes from {} to {} files.", name_of(request.tool),
         order.spec.fewest_files, api::RunTool::kMostFiles);
  }
  take_options(order, request.options);
  take_files(order, files);
  const bool too_much = order.sources.size() > kMostArchiveEntries || order.bytes() > kMostArchiveBytes;
  if (request.tool == api::FileTool::zip && too_much) {
    fail(Code::invalid_params, "One archive takes at most {} files and {}.", kMostArchiveEntries,
         size_text(kMostArchiveBytes));
  }
  return order;
}

std::uint64_t Order::bytes() const {
  return std::accumulate(given.begin(), given.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const Given& one) { return sum + one.bytes; });
}

std::string Order::title() const {
  const auto files = std::ranges::count(sources, false, &Source::folder);
  return fmt::format("{}: {}, {}", spec.title, count_of(files, "file"), size_text(bytes()));
}

void Order::recheck() const {
  for (const Source& source : sources) source.open();
  if (fs::exists(fs::symlink_status(*output))) fail(Code::stale, "{} has been taken.", output->string());
}

std::string summary_of(const Order& order) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::string> names;
  for (const Order::Given& one : std::span(order.given).first(std::min(order.given.size(), kMostNames))) {
    names.push_back(one.path.filename());
  }
  const std::size_t more = order.given.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace deskgate::tools::filetools
