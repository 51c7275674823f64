// Moves to the Trash as History keeps them, and the two ways on from there. Safe on any thread.
#pragma once

#include <mutex>

#include "base/signal.h"
#include "gate/history.h"
#include "gate/plan.h"
#include "gate/ports.h"
#include "tools/system/storage/ports.h"

namespace deskgate::tools::system {

struct Chosen {
  Path path;
  std::uint64_t bytes = 0;
  std::shared_ptr<HeldItem> held;
};

class Bin {
 public:
  // Finishes the entries that the last daemon did not live to. `changes` hears of each Put Back and deletion.
  Bin(Trash& trash, gate::History& history, gate::AuditLog& log, Signal& changes);

  // `what` is as in "2 folders, 640 MB". Throws unless all of them moved.
  api::Result move(const std::vector<Chosen>& chosen, const std::string& what, const gate::Permit& permit);

  // Each takes a History id, and returns what it did. If anything is left, it does all that it can and
  // throws.
  std::string put_back(std::int64_t id, std::string_view origin);
  // For the user's own click: no tool leads here.
  std::string delete_for_good(std::int64_t id, std::string_view origin);

  // Whether the entry is a move with something that is not yet put back or deleted. It reads no disk.
  static bool is_open(const gate::HistoryEntry& entry);

 private:
  std::string settle(std::int64_t id, std::string_view origin, bool restore);

  Trash& trash_;
  gate::History& history_;
  gate::AuditLog& log_;
  Signal& changes_;
  std::mutex mutex_;
};

}  // namespace deskgate::tools::system
