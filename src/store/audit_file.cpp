#include "store/audit_file.h"

#include <fcntl.h>

#include <fstream>

#include "base/date.h"
#include "base/failure.h"
#include "store/files.h"

namespace deskgate::store {

// The file is opened for each line. A descriptor that was kept would write on into a deleted file.
void AuditFile::write(json::object record) {
  const std::scoped_lock lock(mutex_);
  json::object dated{{"time", iso8601(date_now())}};
  dated.insert(record.begin(), record.end());
  std::string line = to_text(dated) + '\n';

  const auto open = [&] { return open_private(file_, O_RDWR | O_APPEND | O_CREAT); };
  try {
    Descriptor log = open();
    off_t size = ::lseek(log.get(), 0, SEEK_END);
    char last = '\n';
    if (size >= most_bytes_) {
      // Cutting it to its own size frees the room that it had set aside.
      std::filesystem::resize_file(file_, size);
      rotate();
      log = open();
      size = 0;
    } else if (size > 0 && ::pread(log.get(), &last, 1, size - 1) == 1 && last != '\n') {
      // A full disk cut the line before short.
      line.insert(0, "\n");
    }
    if (!spared_at_ || size <= *spared_at_ || size - *spared_at_ > kSpareBytes / 10) {
      set_room_aside(log, size + kSpareBytes);
      spared_at_ = size;
    }
    write_all(log, line, file_);
  } catch (const std::exception& error) {
    fail(Code::failed, "The audit log cannot be written, and nothing runs without it. {}", error.what());
  }
}

std::string AuditFile::older(int age) const {
  return age == 0 ? file_.string() : fmt::format("{}.{}", file_.string(), age);
}

void AuditFile::rotate() const {
  keep_changes_of_oldest();
  for (int age = kOlderFiles; age > 0; --age) {
    if (std::filesystem::exists(older(age - 1))) std::filesystem::rename(older(age - 1), older(age));
  }
}

// A quote inside a value is escaped, so no caller's text can pass for these members.
void AuditFile::keep_changes_of_oldest() const {
  std::ifstream oldest(older(kOlderFiles));
  std::string changes;
  for (std::string line; std::getline(oldest, line);) {
    if (line.find(R"("outcome":"started")") != std::string::npos ||
        line.find(R"("caller":"The user")") != std::string::npos) {
      changes += line + '\n';
    }
  }
  if (changes.empty()) return;
  // Deleting it first makes room for them on a full disk.
  oldest.close();
  std::filesystem::remove(older(kOlderFiles));
  const std::string kept = older(kOlderFiles + 1);
  if (std::filesystem::exists(kept) && std::cmp_greater_equal(std::filesystem::file_size(kept), most_bytes_))
    std::filesystem::rename(kept, older(kOlderFiles + 2));
  write_all(open_private(kept, O_WRONLY | O_APPEND | O_CREAT), changes, kept);
}

}  // namespace deskgate::store
