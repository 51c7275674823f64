// What is kept of a move to the Trash: paths as a .trashinfo file spells them, and History's record.
#include "base/text.h"
#include "fakes/world.h"
#include "fuzz/target.h"
#include "tools/system/storage/bin.h"
#include "tools/system/storage/percent_encoding.h"

namespace deskgate::fuzz {
namespace {

using namespace tools::system;

struct OneRecord : gate::History {
  std::int64_t add(const gate::HistoryEntry& /*entry*/) override { return 0; }
  void conclude(std::int64_t /*id*/, std::string_view outcome, const json::object& data) override {
    record.outcome = outcome;
    record.data = data;
  }
  std::vector<gate::HistoryEntry> page(std::optional<std::int64_t> /*before*/,
                                       std::size_t /*count*/) override {
    return {record};
  }

  gate::HistoryEntry record{.id = 1, .tool = "move_to_trash"};
};

// It has every item, and touches no disk.
struct FullTrash : Trash {
  std::unique_ptr<HeldItem> hold(const Path& /*path*/) override { return nullptr; }
  bool holds(const Path& /*slot*/) override { return true; }
  void restore(const Path& /*slot*/, const Path& /*original*/) override {}
  void forget(const Path& /*slot*/) override {}
  void erase(const Path& /*slot*/) override {}
};

void read_trash(std::string_view input) {
  const std::string encoded = percent_encode(input);
  require(input.empty() || is_word(encoded, "%/-_.~"), "no name can add a line to a .trashinfo file");
  require(percent_decode(encoded) == input, "a name comes back as it was");
  percent_decode(input);

  OneRecord history;
  if (!accepts([&] { history.record.data = {{"items", parse_json(input)}}; })) return;
  FullTrash trash;
  fakes::Log log;
  Signal changes;
  accepts([&] { Bin(trash, history, log, changes).put_back(1, "local"); });
  require(!Bin::is_open(history.record), "Put Back leaves nothing in the Trash");
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_trash)
