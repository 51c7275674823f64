#include "platform/linux/filetools/confined_worker.h"

#include <boost/json/parse.hpp>

#include "base/failure.h"
#include "base/text.h"
#include "platform/linux/confined/confined.h"
#include "tools/filetools/limits.h"

namespace deskgate::platform {
namespace {

namespace filetools = tools::filetools;

// What the worker says. It has read a file from outside, so nothing about its words is taken for granted.
struct Hearing {
  const filetools::Progress& progress;
  filetools::Notes notes;
  std::optional<Failure> failure;
  std::string unfinished;

  void add(std::string_view bytes) {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      take(std::exchange(unfinished, "").append(bytes.substr(0, end)));
    }
    unfinished += bytes;
  }

  void take(std::string_view line) {
    boost::system::error_code garbled;
    const json::value message = json::parse(line, garbled);
    const auto text = [&](std::string_view key) {
      constexpr std::size_t kLongest = 2'000;
      const json::value* value = message.is_object() ? message.get_object().if_contains(key) : nullptr;
      return value != nullptr && value->is_string() ? shorten(value->get_string(), kLongest) : "";
    };
    if (!text("progress").empty()) progress(text("progress"));
    if (!text("note").empty()) notes.push_back(text("note"));
    if (const std::optional<Code> code = named<Code>(text("code"))) failure.emplace(*code, text("failure"));
  }
};

}  // namespace

filetools::Notes ConfinedWorker::work(const filetools::Job& job, const std::stop_token& stop,
                                      const filetools::Progress& progress) {
  const Descriptor request = memory_file(job.encode());
  Hearing hearing{progress};
  const Outcome outcome =
      run_confined({.command = {program_},
                    .input = request.get(),
                    .on_output = [&](std::string_view bytes) { hearing.add(bytes); },
                    .time = job.only_checks() ? filetools::kLongestCheck : filetools::kLongestJob,
                    .memory_bytes = filetools::kMostMemoryBytes,
                    .file_bytes = 2 * filetools::kMostArchiveBytes},
                   stop);
  if (hearing.failure) throw Failure(*hearing.failure);
  if (outcome.status != 0) {
    fail(Code::failed, "The tool crashed (status {}) on {}. A file may be damaged, or need too much memory.",
         outcome.status, job.sources.size() == 1 ? job.sources[0].path.string() : "one of the files");
  }
  return std::move(hearing.notes);
}

}  // namespace deskgate::platform
