#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unicode/unistr.h>

#include <map>

#include "base/size.h"
#include "base/utf8.h"
#include "platform/linux/filetools/worker/tools.h"
#include "tools/filetools/limits.h"
#include "tools/filetools/names.h"

namespace deskgate::platform::filetools {
namespace {

namespace fs = std::filesystem;
using namespace tools::filetools;

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t kBlockBytes = std::size_t{1} << 18U;

[[noreturn]] void cannot_write(int error) {
  fail(Code::failed, "The result cannot be written: {}.", std::generic_category().message(error));
}

// An archive's entries, one by one, within the limits.
class Entries {
 public:
  explicit Entries(const Input& input)
      : most_bytes_(std::clamp(input.bytes.size() * kMostExpansion, kFreeExpansionBytes, kMostArchiveBytes)) {
    // A ZIP is read by its table of contents, so that one cut short is refused.
    for (const auto support : {archive_read_support_format_zip_seekable, archive_read_support_format_7zip,
                               archive_read_support_format_tar, archive_read_support_filter_gzip,
                               archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                               archive_read_support_filter_zstd}) {
      support(archive_.get());
    }
    if (archive_read_open_memory(archive_.get(), input.bytes.data(), input.bytes.size()) != ARCHIVE_OK) {
      fail(Code::invalid_params, "It is not a ZIP, 7z or tar archive, or it is cut short.");
    }
  }

  bool next() {
    const int status = archive_read_next_header(archive_.get(), &entry_);
    if (status == ARCHIVE_EOF) return false;
    if (archive_read_has_encrypted_entries(archive_.get()) > 0)
      fail(Code::unsupported, "It is encrypted, and needs a password.");
    if (status < ARCHIVE_WARN || archive_entry_pathname(entry_) == nullptr) damaged("archive");
    if (++count_ > kMostArchiveEntries)
      fail(Code::invalid_params, "It has more than {} entries.", kMostArchiveEntries);
    spend(declared_, archive_entry_size(entry_));
    return true;
  }

  bool is_folder() const { return archive_entry_filetype(entry_) == AE_IFDIR; }
  bool is_file() const {
    return archive_entry_filetype(entry_) == AE_IFREG && archive_entry_hardlink(entry_) == nullptr;
  }

  // Relative, with no way up in it. As no link is ever made, it stays in the folder that it is put in.
  fs::path path() const {
    std::string name = archive_entry_pathname(entry_);
    if (utf8::scrub(name) != name) {
      // What Windows writes, and the ZIP format's own default.
      icu::UnicodeString(std::exchange(name, "").c_str(), "cp437").toUTF8String(name);
    }
    const fs::path path = fs::path(name).relative_path();
    if (std::ranges::count(path, "..") > 0)
      fail(Code::blocked, "One of its entries would land outside the new folder.");
    return path.lexically_normal();
  }

  void write_to(const Descriptor& file) {
    for (la_ssize_t size = 0;
         (size = archive_read_data(archive_.get(), block_.data(), block_.size())) != 0;) {
      if (size < 0) damaged("archive");
      // The sizes that it declared may have been lies.
      spend(written_, size);
      if (const ssize_t taken = ::write(file.get(), block_.data(), size); taken != size)
        cannot_write(taken < 0 ? errno : ENOSPC);
    }
    const std::array<timespec, 2> times{{{.tv_nsec = UTIME_NOW}, {.tv_sec = archive_entry_mtime(entry_)}}};
    if (archive_entry_mtime_is_set(entry_) != 0) ::futimens(file.get(), times.data());
  }

  // Never set-user-id, and always the user's to read and change.
  mode_t mode() const { return (archive_entry_perm(entry_) & ACCESSPERMS) | S_IRUSR | S_IWUSR; }

 private:
  void spend(std::uint64_t& spent, std::uint64_t bytes) const {
    if (bytes > most_bytes_ - spent) {
      fail(Code::invalid_params, "It would expand to more than {}, the limit for an archive of its size.",
           size_text(most_bytes_));
    }
    spent += bytes;
  }

  const std::uint64_t most_bytes_;
  const Archive archive_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
  std::vector<char> block_ = std::vector<char>(kBlockBytes);
  std::uint64_t count_ = 0;
  std::uint64_t declared_ = 0;
  std::uint64_t written_ = 0;
};

// "photos.tar.gz" as "photos".
std::string folder_name_for(const Source& source) {
  fs::path name = fs::path(source.name).stem();
  if (name.extension() == ".tar") name = name.stem();
  return name == "." || name == ".." ? "Archive" : name;
}

void add_to_zip(archive* zip, const Source& source, const std::string& name, std::vector<char>& block) {
  const Descriptor file = source.open();
  struct stat status {};
  ::fstat(file.get(), &status);
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_copy_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), status.st_mode);
  archive_entry_set_mtime(entry.get(), status.st_mtime, 0);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(source.bytes));
  if (archive_write_header(zip, entry.get()) != ARCHIVE_OK) cannot_write(archive_errno(zip));
  for (ssize_t size = 0; !source.folder && (size = ::read(file.get(), block.data(), block.size())) != 0;) {
    if (size < 0) fail(Code::failed, "It cannot be read: {}.", std::generic_category().message(errno));
    if (archive_write_data(zip, block.data(), size) < 0) cannot_write(archive_errno(zip));
  }
}

}  // namespace

void check_archive(const Work& /*work*/, const Input& input) {
  std::size_t left_out = 0;
  for (Entries entries(input); entries.next();) {
    entries.path();
    if (!entries.is_file() && !entries.is_folder()) ++left_out;
  }
  if (left_out > 0) note(input.source, fmt::format("Links and special files are left out: {}.", left_out));
}

void unzip(const Work& work, const Input& input) {
  const fs::path folder = work.job.results / folder_name_for(input.source);
  fs::create_directory(folder);
  std::map<fs::path, std::size_t> repeats;
  for (Entries entries(input); entries.next();) {
    const fs::path wanted = folder / entries.path();
    if (entries.is_folder()) fs::create_directories(wanted);
    if (!entries.is_file()) continue;
    if (!wanted.has_filename() || wanted.filename() == ".") damaged("archive");
    fs::create_directories(wanted.parent_path());
    fs::path path = wanted;
    while (fs::exists(path)) {
      path.replace_filename(with_ending(
          wanted.filename(), fmt::format(" {}{}", ++repeats[wanted] + 1, wanted.extension().string())));
    }
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entries.mode()));
    if (!file) cannot_write(errno);
    entries.write_to(file);
  }
}

void zip(const Work& work) {
  const std::vector<Source>& sources = work.job.sources;
  const Source& first = sources.front();
  const bool one_given =
      sources.back().name == first.name || sources.back().name.starts_with(first.name + "/");
  const std::string stem = first.folder ? first.name : with_ending(first.name, "");
  const fs::path file = work.job.results / work.chosen_name(one_given ? stem : "Archive", ".zip");

  const Archive zip(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_set_options(zip.get(), "hdrcharset=UTF-8");
  if (archive_write_open_filename(zip.get(), file.c_str()) != ARCHIVE_OK)
    cannot_write(archive_errno(zip.get()));
  std::vector<char> block(kBlockBytes);
  std::size_t done = 0;
  for (const Source& source : sources) {
    const std::string name = utf8::scrub(source.name);
    if (name != source.name) note(source, "Its name is not UTF-8, so the archive has it as shown here.");
    concerning(source, [&] { add_to_zip(zip.get(), source, name, block); });
    report_progress("item", ++done, sources.size());
  }
  if (archive_write_close(zip.get()) != ARCHIVE_OK) cannot_write(archive_errno(zip.get()));
}

}  // namespace deskgate::platform::filetools
