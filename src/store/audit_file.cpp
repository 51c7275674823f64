#include "store/audit_file.h"

#include <fcntl.h>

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
    const off_t size = ::lseek(log.get(), 0, SEEK_END);
    char last = '\n';
    if (size >= most_bytes_) {
      rotate();
      log = open();
    } else if (size > 0 && ::pread(log.get(), &last, 1, size - 1) == 1 && last != '\n') {
      // A full disk cut the line before short.
      line.insert(0, "\n");
    }
    write_all(log, line, file_);
  } catch (const std::exception& error) {
    fail(Code::failed, "The audit log cannot be written, and nothing runs without it. {}", error.what());
  }
}

void AuditFile::rotate() const {
  const auto older = [&](int age) {
    return age == 0 ? file_.string() : fmt::format("{}.{}", file_.string(), age);
  };
  for (int age = kOlderFiles; age > 0; --age) {
    if (std::filesystem::exists(older(age - 1))) std::filesystem::rename(older(age - 1), older(age));
  }
}

}  // namespace deskgate::store
