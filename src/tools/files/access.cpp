#include "tools/files/access.h"

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::files {
namespace {

namespace fs = std::filesystem;
using gate::Grant;

struct Consent {
  // Calls that arrive together share one card.
  std::timed_mutex asking;
  // The answer for a caller with no token, for whom nothing is remembered.
  std::atomic<Grant> grant = Grant::none;
};

// Whether the path is in the folder, or is the folder, with nothing hidden on the way.
bool lies_openly_in(const fs::path& path, const fs::path& folder) {
  const auto [unmatched, rest] = std::ranges::mismatch(folder, path);
  return unmatched == folder.end() &&
         std::none_of(rest, path.end(), [](const fs::path& part) { return part.native().starts_with('.'); });
}

}  // namespace

Failure switched_off() {
  return {Code::disabled, "The user has turned Files off."};
}

Grant Access::grant_of(gate::Session& session) const {
  if (!switched_on()) throw switched_off();
  const gate::Caller& caller = session.caller();
  return caller.identified() ? parts_.rulebook.grant(caller.id, gate::kFilesSubject)
                             : session.keep<Consent>().grant.load();
}

void Access::require(gate::Inquiry& inquiry) const {
  std::unique_lock turn(inquiry.session.keep<Consent>().asking, std::defer_lock);
  while (!turn.try_lock_for(50ms) && !inquiry.stop.stop_requested()) continue;
  if (grant_of(inquiry.session) == Grant::none) ask(inquiry);
  recheck(inquiry.session);
}

void Access::recheck(gate::Session& session) const {
  if (grant_of(session) != Grant::always) {
    fail(Code::disabled, "The user has not given Files to this caller. They can, on the panel's Files page.");
  }
}

void Access::ask(gate::Inquiry& inquiry) const {
  gate::Session& session = inquiry.session;
  gate::Notice notice{
      .title = "Give Files to " + session.caller().name,
      .target = count_of(parts_.config.wanted().folders.size(), "folder"),
      .icon = "folder-documents",
      .note =
          "It can then search file names and get summaries of your papers, such as expiry dates "
          "and spending, with no card. These never hold an ID, card, account or tax number. "
          "Reading a document asks you every time."};
  // As facts, none folds away.
  for (const std::string& folder : parts_.config.wanted().folders) notice.facts.push_back({"Folder", folder});
  const auto remember = [&](Grant grant) {
    session.keep<Consent>().grant = grant;
    if (session.caller().identified())
      parts_.rulebook.remember(session.caller().id, gate::kFilesSubject, grant);
  };
  // The call that is being planned keeps the session alive.
  const std::shared_ptr<gate::Session> borrowed(std::shared_ptr<void>(), &session);
  const gate::Session::Peer peer = session.peer();
  const api::Reply reply = parts_.gate.seek_consent({.tool = "give files",
                                                     .session = borrowed,
                                                     .process = peer.process,
                                                     .client = peer.client,
                                                     .cancel = inquiry.stop},
                                                    notice, [&] {
                                                      parts_.config.accept_folders();
                                                      remember(Grant::always);
                                                    });
  const auto* failure = std::get_if<Failure>(&reply);
  if (failure == nullptr) return;
  if (failure->code() == Code::denied) remember(Grant::always_denied);
  // The gate will say once more that nothing was done.
  const std::string_view why = failure->what();
  throw Failure(failure->code(), std::string(why.substr(0, why.rfind(" Nothing was done."))));
}

HeldFile Access::open(const std::string& path) const {
  const fs::path given = absolute(path);
  std::error_code unresolved;
  const fs::path real = fs::weakly_canonical(numbers::unmask_path(given), unresolved);
  if (std::ranges::none_of(folders(), [&](const fs::path& folder) { return lies_openly_in(real, folder); })) {
    fail(Code::blocked,
         "{} is hidden, or not in a folder that Files covers. The user sets those in config.toml.",
         numbers::mask_path(given));
  }
  return HeldFile::open(real);
}

std::vector<fs::path> Access::folders() const {
  std::set<fs::path> found;
  for (const std::string& folder : named_folders()) {
    std::error_code missing;
    const fs::path real = fs::canonical(absolute(folder), missing);
    if (fs::is_directory(real, missing)) found.insert(real);
  }
  std::vector<fs::path> outermost;
  for (const fs::path& folder : found) {
    if (std::ranges::none_of(outermost, [&](const fs::path& outer) { return lies_openly_in(folder, outer); }))
      outermost.push_back(folder);
  }
  return outermost;
}

fs::path Access::absolute(const std::string& path) const {
  fs::path whole = path == "~" || path.starts_with("~/") ? parts_.home.string() + path.substr(1) : path;
  if (!whole.is_absolute() || path.find('\0') != std::string::npos) {
    fail(Code::invalid_params, "A path must be absolute, or start with ~/.");
  }
  return whole;
}

bool Access::anybody_has_files() const {
  return std::ranges::any_of(parts_.rulebook.remembered(), [](const gate::Remembered& one) {
    return one.subject.id == gate::kFilesSubject.id && one.grant == Grant::always;
  });
}

}  // namespace deskgate::tools::files
