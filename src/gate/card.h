// What the user is shown.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.h"
#include "gate/policy.h"

namespace deskgate::gate {

// A tool's account of what it is about to do. Tools put outside text in as it came.
struct Notice {
  struct Fact {
    std::string label;
    std::string value;
    bool operator==(const Fact&) const = default;
  };
  struct Detail {
    std::string text;
    std::string warning;
    bool operator==(const Detail&) const = default;
  };

  // The effect: "Use Mousepad", "Trash 2 folders, 640 MB".
  std::string title;
  std::string target;
  // The name of a themed icon, or empty.
  std::string icon;
  std::vector<Fact> facts;
  // Always shown whole.
  std::string command;
  // Fold after 12 lines, except those with a warning.
  std::vector<Detail> details;
  std::vector<std::string> warnings;
  // What an allow means.
  std::string note;

  bool operator==(const Notice&) const = default;
};

// An answer names the card that it was given on. A card that gains a request gets a new id.
using CardId = std::uint64_t;

struct Card {
  enum class Stage {
    asking,
    // An allow came that no person could be seen to give.
    doubted,
    // The user is being asked for the password.
    authenticating,
  };

  CardId id = 0;
  std::string caller;
  // The process that the daemon observed, and the client's own name for itself. Either may be empty.
  std::string process;
  std::string client;
  Notice notice;
  Verdict verdict;
  Time deadline;
  std::size_t more_waiting = 0;
  Stage stage = Stage::asking;

  bool operator==(const Card&) const = default;
};

// The card with every text made safe to show, and its details with a warning first.
Card presentable(Card card);
void put_warnings_first(Notice& notice);

}  // namespace deskgate::gate
