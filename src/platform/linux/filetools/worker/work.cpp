#include "platform/linux/filetools/worker/work.h"

#include <sys/mman.h>

#include <fstream>

#include "base/text.h"
#include "tools/filetools/limits.h"
#include "tools/filetools/names.h"

namespace deskgate::platform::filetools {

std::string_view extension_of(Format format) {
  constexpr std::array kExtensions{"", ".jpg", ".png", ".webp", ".gif", ".tif", ".heic", ".avif", ".pdf"};
  return kExtensions.at(static_cast<std::size_t>(format));
}

Input::Input(const Source& given) : source(given) {
  void* start = ::mmap(nullptr, source.bytes, PROT_READ, MAP_PRIVATE, source.open().get(), 0);
  if (start == MAP_FAILED)
    fail(Code::failed, "It cannot be read: {}.", std::generic_category().message(errno));
  bytes = {static_cast<const char*>(start), source.bytes};
}

Input::~Input() {
  ::munmap(const_cast<char*>(bytes.data()), bytes.size());
}

Format Input::format() const {
  using namespace std::string_view_literals;
  const std::string_view head = bytes.substr(0, 1024);
  const auto has = [&](std::size_t at, std::string_view mark) { return head.find(mark, at) == at; };
  if (has(0, "\xff\xd8\xff")) return Format::jpeg;
  if (has(0, "\x89PNG\r\n\x1a\n")) return Format::png;
  if (has(0, "RIFF") && has(8, "WEBP")) return Format::webp;
  if (has(0, "GIF8")) return Format::gif;
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv)) return Format::tiff;
  if (has(4, "ftypavi")) return Format::avif;
  if (has(4, "ftyphe") || has(4, "ftypmif1")) return Format::heic;
  // Readers accept a PDF with something in front of it.
  return head.find("%PDF-") != std::string_view::npos ? Format::pdf : Format::unknown;
}

void Work::write_result(const std::string& name, std::string_view bytes) const {
  write_file(job.results / name, bytes);
}

void Work::write_smaller(const Input& input, std::string_view result) const {
  const bool smaller = result.size() < input.bytes.size();
  if (!smaller) note(input.source, "It could not be made smaller, so it is copied as it is.");
  write_result(input.source.name, smaller ? result : input.bytes);
}

std::string Work::chosen_name(const std::string& otherwise, std::string_view extension) const {
  std::string name = options.name.value_or(otherwise);
  if (!fold(name).ends_with(extension)) name += extension;
  return tools::filetools::with_ending(name, extension);
}

Outcome Work::run(std::vector<std::string> command, const Source* source) const {
  const Descriptor input = source != nullptr ? source->open() : Descriptor();
  return run_confined({.command = std::move(command),
                       .input = input.get(),
                       // vips then keeps to the loaders that are fuzzed, and Tesseract to one thread a page.
                       .environment = {"VIPS_BLOCK_UNTRUSTED=1", "OMP_THREAD_LIMIT=1", "TMPDIR=.",
                                       fmt::format("VIPS_CONCURRENCY={}", job.lanes)},
                       .folder = job.only_checks() ? "/" : job.scratch,
                       .time = tools::filetools::kLongestJob,
                       .memory_bytes = tools::filetools::kMostMemoryBytes,
                       .file_bytes = tools::filetools::kMostArchiveBytes},
                      {});
}

void say(const json::object& message) {
  std::fputs((to_text(message) + "\n").c_str(), stdout);
  std::fflush(stdout);
}

void note(const Source& about, std::string_view sentence) {
  say({{"note", fmt::format("{}: {}", about.name, sentence)}});
}

void report_progress(std::string_view noun, std::size_t done, std::size_t count) {
  constexpr std::size_t kMostReports = 100;
  if (count == 1 || done % (count / kMostReports + 1) != 0) return;
  say({{"progress", fmt::format("{} of {} done", done, count_of(count, noun))}});
}

void concerning(const Source& source, const std::function<void()>& step) {
  try {
    step();
  } catch (const Failure& failure) {
    if (failure.code() == Code::stale) throw;
    fail(failure.code(), "{}: {}", source.path.string(), failure.what());
  } catch (const std::bad_alloc&) {
    fail(Code::failed, "{}: It needs more memory than a tool may have.", source.path.string());
  } catch (const std::filesystem::filesystem_error& error) {
    fail(Code::failed, "{}: Its result cannot be written: {}.", source.path.string(), error.code().message());
  } catch (const std::exception&) {
    // A parser's own words may quote the file, which the agent has no leave to read.
    fail(Code::failed, "{}: It is damaged.", source.path.string());
  }
}

void damaged(std::string_view kind) {
  fail(Code::failed, "This {} is damaged or cut short.", kind);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) fail(Code::failed, "The result cannot be written: {}.", std::generic_category().message(errno));
}

std::string read_file(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    fail(Code::failed, "The result cannot be read back.");
  }
  return bytes;
}

}  // namespace deskgate::platform::filetools
