#include "cli/audit.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <boost/json/parse.hpp>
#include <cstring>
#include <deque>

#include "base/descriptor.h"
#include "base/failure.h"
#include "cli/output.h"
#include "http/endpoint.h"
#include "mcp/lines.h"

namespace deskgate::cli {
namespace {

constexpr std::array<std::string_view, 8> kColumns{"time",     "caller",  "session", "tool",
                                                   "decision", "outcome", "target",  "rule"};

// One of the log's files, which may still be growing, or not be there yet.
class LogFile {
 public:
  LogFile(const std::string& path, const json::object& filter)
      : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), filter_(&filter) {
    if (!file_ && errno != ENOENT) fail(Code::failed, "Cannot read {}: {}.", path, std::strerror(errno));
  }

  bool exists() const { return static_cast<bool>(file_); }

  bool is_at(const std::string& path) const {
    struct stat ours {};
    struct stat named {};
    return ::fstat(file_.get(), &ours) == 0 && ::stat(path.c_str(), &named) == 0 &&
           ours.st_ino == named.st_ino;
  }

  // The next record that passes the filter, of those written so far.
  std::optional<json::value> next() {
    for (;;) {
      while (const std::optional<std::string> line = lines_.next()) {
        boost::system::error_code cut_short;
        json::value record = json::parse(*line, cut_short);
        if (cut_short) remark("A damaged line of the log was left out.");
        const auto holds = [&](const auto& wanted) {
          return mcp::member(record, wanted.key()) == wanted.value();
        };
        if (!cut_short && std::ranges::all_of(*filter_, holds)) return record;
      }
      std::array<char, 65536> part;
      const ssize_t count = file_ ? ::read(file_.get(), part.data(), part.size()) : 0;
      if (count < 0) fail(Code::failed, "Cannot read the audit log: {}.", std::strerror(errno));
      if (count == 0) return std::nullopt;
      lines_.add({part.data(), static_cast<std::size_t>(count)});
    }
  }

 private:
  Descriptor file_;
  const json::object* filter_;
  mcp::Lines lines_;
};

// Puts the file's last records before `records`, until those are `count`.
void prepend(std::deque<json::value>& records, LogFile& file, std::size_t count) {
  std::deque<json::value> last;
  while (std::optional<json::value> record = file.next()) {
    last.push_back(std::move(*record));
    if (last.size() + records.size() > count) last.pop_front();
  }
  records.insert(records.begin(), std::make_move_iterator(last.begin()), std::make_move_iterator(last.end()));
}

void print_record(const json::value& record, bool as_json) {
  if (as_json) return print(printable(to_text(record)));
  std::string line;
  for (const std::string_view column : kColumns)
    line += (line.empty() ? "" : "  ") + cell(mcp::member(record, column));
  print(line);
}

void follow(LogFile file, const std::string& path, const AuditOptions& options) {
  pollfd output{.fd = STDOUT_FILENO};
  do {
    // Asked first, so that the old file's last lines are not missed.
    const bool rotated = !file.is_at(path);
    while (const std::optional<json::value> record = file.next()) print_record(*record, options.as_json);
    if (rotated) file = LogFile(path, options.filter);
  } while (::poll(&output, 1, 100) <= 0);
}

}  // namespace

void audit(const AuditOptions& options) {
  if (http::locate() != http::local_endpoint()) {
    fail(Code::unauthorized, "Only the local token, on api.sock, can read the audit log.");
  }
  const std::string path = Paths::of_client().audit_log();
  LogFile newest(path, options.filter);
  std::deque<json::value> records;
  prepend(records, newest, options.limit + 1);
  for (int age = 1; records.size() <= options.limit; ++age) {
    LogFile older(fmt::format("{}.{}", path, age), options.filter);
    if (!older.exists()) break;
    prepend(records, older, options.limit + 1);
  }
  if (records.size() > options.limit) {
    records.pop_front();
    remark(fmt::format("These are the last {} records. --limit shows more.", options.limit));
  }
  if (!options.follow) {
    return print_rows(json::array(records.begin(), records.end()), {kColumns.begin(), kColumns.end()},
                      "There are no such records.", options.as_json);
  }
  for (const json::value& record : records) print_record(record, options.as_json);
  follow(std::move(newest), path, options);
}

}  // namespace deskgate::cli
