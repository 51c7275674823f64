#include "platform/linux/disk/trash.h"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include <cstdio>

#include "base/bytes.h"
#include "base/failure.h"
#include "base/utf8.h"
#include "platform/linux/disk/opening.h"
#include "tools/system/shared/report.h"
#include "tools/system/storage/percent_encoding.h"
#include "tools/system/storage/places.h"

namespace deskgate::platform {
namespace {

using Path = Trash::Path;

[[noreturn]] void refuse(std::string_view what, int error = errno) {
  fail(Code::failed, "{} ({})", what, std::generic_category().message(error));
}

// All zeros if there is nothing.
struct statx status_of(int base, const Path& path) {
  struct statx status {};
  ::statx(base, path.c_str(), AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_MNT_ID, &status);
  return status;
}

// What a rename cannot leave: a mount, or one of Btrfs's subvolumes.
auto volume_of(const Path& folder) {
  const struct statx status = status_of(AT_FDCWD, folder);
  return std::tuple(status.stx_mnt_id, status.stx_dev_major, status.stx_dev_minor);
}

Descriptor open_folder(const Path& folder) {
  return open_directly(AT_FDCWD, folder.c_str(), O_PATH | O_DIRECTORY);
}

// Makes what is missing of it, through no link.
Descriptor make_folder(const Path& folder, mode_t mode) {
  Descriptor opened = open_folder(folder);
  if (!opened && errno == ENOENT) {
    const Descriptor parent = make_folder(folder.parent_path(), mode);
    if (::mkdirat(parent.get(), folder.filename().c_str(), mode) == 0 || errno == EEXIST)
      opened = open_folder(folder);
  }
  if (!opened) refuse("a folder on the way cannot be made, or is a link or a file");
  return opened;
}

Path info_of(const Path& slot) {
  return slot.parent_path().parent_path() / "info" / (slot.filename().string() + ".trashinfo");
}

// File managers show the original name, which the info file has. This one keeps the extension, for the icon.
std::string unique_name(const Path& path) {
  constexpr std::size_t kStem = 40;
  constexpr std::size_t kExtension = 10;
  const auto plain = [](const Path& part, std::size_t length) {
    // Masked first: a number that is cut short would no longer be recognised.
    return std::string(utf8::prefix(tools::system::shown(part), length));
  };
  return fmt::format("{}.{}{}", plain(path.stem(), kStem), random_hex(6),
                     plain(path.extension(), kExtension));
}

// Where a volume's Trash is, and what the paths in it are relative to.
struct Can {
  Path folder;
  Path top;
};

// Whether a volume's shared Trash is safe, and has a folder of this user's or can get one.
bool has_room_in(const Path& shared, const std::string& user) {
  const mode_t mode = status_of(AT_FDCWD, shared).stx_mode;
  if (!S_ISDIR(mode) || (mode & S_ISVTX) == 0) return false;
  const struct statx own = status_of(AT_FDCWD, shared / user);
  if (own.stx_mode == 0) return ::access(shared.c_str(), W_OK | X_OK) == 0;
  return S_ISDIR(own.stx_mode) && own.stx_uid == ::getuid();
}

Can can_for(const Path& parent, const Path& data) {
  const Path own = tools::system::resolved(data / "Trash");
  Path existing = own;
  while (status_of(AT_FDCWD, existing).stx_mode == 0) existing = existing.parent_path();
  const auto volume = volume_of(parent);
  if (volume_of(existing) == volume) return {own, ""};

  Path top = parent;
  while (top != top.root_path() && volume_of(top.parent_path()) == volume) top = top.parent_path();
  const std::string user = std::to_string(::getuid());
  return {has_room_in(top / ".Trash", user) ? top / ".Trash" / user : top / (".Trash-" + user), top};
}

class Item : public tools::system::HeldItem {
 public:
  Item(Path path, const Path& data)
      : path_(std::move(path)), held_(open_directly(AT_FDCWD, path_.c_str(), O_PATH)) {
    if (!held_) refuse("it cannot be opened");
    if ((status_of(held_.get(), "").stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
      fail(Code::blocked, "a filesystem is mounted there");
    can_ = can_for(path_.parent_path(), data);
    slot_ = can_.folder / "files" / unique_name(path_);
  }

  bool is_in_place() const override { return is_at(open_folder(path_.parent_path()), path_); }
  const Path& slot() const override { return slot_; }

  // The record comes first, so that nothing is ever in the Trash with no way back.
  void move() const override {
    const Descriptor parent = open_folder(path_.parent_path());
    if (!is_at(parent, path_)) fail(Code::stale, "it is no longer what the card showed");
    if (status_of(make_folder(can_.folder, 0700).get(), "").stx_uid != ::getuid())
      fail(Code::failed, "that filesystem's Trash is another user's");
    const Descriptor files = make_folder(slot_.parent_path(), 0700);
    const Descriptor infos = make_folder(info_of(slot_).parent_path(), 0700);
    const auto drop_record = [&] { ::unlinkat(infos.get(), info_of(slot_).filename().c_str(), 0); };
    if (!write_record(infos) ||
        ::renameat(parent.get(), path_.filename().c_str(), files.get(), slot_.filename().c_str()) != 0) {
      const int error = errno;
      drop_record();
      refuse("the Trash cannot take it", error);
    }
    // A rename goes by name, which may have changed hands at the last instant.
    if (!is_at(files, slot_) && ::renameat2(files.get(), slot_.filename().c_str(), parent.get(),
                                            path_.filename().c_str(), RENAME_NOREPLACE) == 0) {
      drop_record();
      fail(Code::stale, "it is no longer what the card showed");
    }
  }

 private:
  // The descriptor keeps the inode's number from being used again.
  bool is_at(const Descriptor& folder, const Path& path) const {
    const auto identity = [](const struct statx& status) {
      return std::tuple(status.stx_dev_major, status.stx_dev_minor, status.stx_ino);
    };
    return folder &&
           identity(status_of(folder.get(), path.filename())) == identity(status_of(held_.get(), ""));
  }

  bool write_record(const Descriptor& infos) const {
    const Path original = can_.top.empty() ? path_ : path_.lexically_relative(can_.top);
    const std::string record =
        fmt::format("[Trash Info]\nPath={}\nDeletionDate={:%Y-%m-%dT%H:%M:%S}\n",
                    tools::system::percent_encode(original.native()), fmt::localtime(std::time(nullptr)));
    const Descriptor file(::openat(infos.get(), info_of(slot_).filename().c_str(),
                                   O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file) return false;
    // A short write sets none.
    errno = ENOSPC;
    return ::write(file.get(), record.data(), record.size()) == std::ssize(record) &&
           ::fsync(file.get()) == 0;
  }

  const Path path_;
  const Descriptor held_;
  Can can_;
  Path slot_;
};

// It follows no link and enters no mount.
void remove_tree(const Descriptor& parent, const Path& name) {
  const mode_t mode = status_of(parent.get(), name).stx_mode;
  if (S_ISDIR(mode)) {
    // Go's module cache, for one, is read-only.
    if ((mode & S_IRWXU) != S_IRWXU) ::fchmodat(parent.get(), name.c_str(), S_IRWXU, AT_SYMLINK_NOFOLLOW);
    const Descriptor folder = open_subfolder(parent, name.c_str());
    if (!folder) refuse("a folder in it cannot be opened");
    for (const Path& entry : tools::system::entries_of(fmt::format("/proc/self/fd/{}", folder.get())))
      remove_tree(folder, entry.filename());
  }
  if (::unlinkat(parent.get(), name.c_str(), S_ISDIR(mode) ? AT_REMOVEDIR : 0) != 0)
    refuse("not all of it can be deleted");
}

}  // namespace

std::unique_ptr<tools::system::HeldItem> Trash::hold(const Path& path) {
  return std::make_unique<Item>(path, data_);
}

bool Trash::holds(const Path& slot) {
  return status_of(AT_FDCWD, slot).stx_mode != 0;
}

void Trash::restore(const Path& slot, const Path& original) {
  const Descriptor parent = make_folder(original.parent_path(), 0777);
  const Descriptor files = open_folder(slot.parent_path());
  const auto rename = [&](unsigned flags) {
    return ::renameat2(files.get(), slot.filename().c_str(), parent.get(), original.filename().c_str(),
                       flags) == 0;
  };
  // NFS and some others take no flags.
  const bool moved = rename(RENAME_NOREPLACE) || (errno == EINVAL && !holds(original) && rename(0));
  if (!moved) {
    if (holds(original)) fail(Code::failed, "something else has that name now, so it stays in the Trash");
    refuse("it cannot be moved back");
  }
  forget(slot);
}

void Trash::forget(const Path& slot) {
  ::unlink(info_of(slot).c_str());
}

void Trash::erase(const Path& slot) {
  remove_tree(open_folder(slot.parent_path()), slot.filename());
  forget(slot);
}

}  // namespace deskgate::platform
