#include "cli/sandbox/warden.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "base/failure.h"

namespace deskgate::cli::sandbox {
namespace {

// Each is live for a moment, so an agent must not be able to try without end.
constexpr std::size_t kMostSetAside = 20;

}  // namespace

Warden::Warden(std::list<Guard>& guards, const Namespaces& namespaces, Tell tell)
    : guards_(guards), namespaces_(namespaces), tell_(tell) {
  // The first round sets the watches, which must stand before the command starts.
  std::vector<std::string> sentences;
  for (Guard& guard : guards_) std::ranges::move(guard.patrol(), std::back_inserter(sentences));
  auto [parents, wardens] = open_channel();
  pid_ = must(::fork(), "start the sandbox's warden");
  lifeline_ = std::move(pid_ == 0 ? wardens : parents);
  if (pid_ != 0) return;

  parents = Descriptor();
  ::setsid();
  std::signal(SIGPIPE, SIG_IGN);
  try {
    keep_watch(sentences);
  } catch (const std::exception& error) {
    sentences.emplace_back(error.what());
  }
  namespaces_.end_all();
  ::shutdown(lifeline_.get(), SHUT_WR);
  char nothing = 0;
  ::recv(lifeline_.get(), &nothing, 1, 0);
  finish(std::move(sentences));
  guards_.clear();
  std::_Exit(0);
}

Warden::~Warden() {
  lifeline_ = Descriptor();
  if (int status = 0; ::waitpid(pid_, &status, 0) == pid_ && status == 0) return;
  namespaces_.end_all();
  finish({"The process that guarded the sandbox was killed, so the sandbox was ended."});
}

void Warden::keep_watch(std::vector<std::string>& sentences) const {
  std::vector<pollfd> waits{{lifeline_.get(), POLLIN, 0}};
  for (const Guard& guard : guards_) {
    waits.insert(waits.end(), {{guard.changes(), POLLIN, 0}, {guard.news(), POLLIN, 0}});
  }
  while (::poll(waits.data(), waits.size(), Lookout::kRound / 1ms) < 0 || waits[0].revents == 0) {
    for (Guard& guard : guards_) {
      for (const std::filesystem::path& file : guard.take_replaced()) namespaces_.make_read_only(file);
      std::ranges::move(guard.patrol(), std::back_inserter(sentences));
    }
    if (sentences.size() > kMostSetAside) {
      fail(Code::blocked, "Over {} hooks and git settings appeared, so the sandbox was ended.",
           kMostSetAside);
    }
  }
}

void Warden::finish(std::vector<std::string> sentences) const {
  for (Guard& guard : guards_) std::ranges::move(guard.sweep(), std::back_inserter(sentences));
  for (const std::string& sentence : sentences) tell_(sentence);
}

}  // namespace deskgate::cli::sandbox
