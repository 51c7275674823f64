// What changed something. Reads are not in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/date.h"
#include "base/json.h"

namespace deskgate::gate {

// Its texts are as they came: show them through `visible`.
struct HistoryEntry {
  std::int64_t id = 0;
  Date time;
  // A caller's name, the panel or the file manager.
  std::string origin;
  std::string tool;
  // "Ran a command", and "make test".
  std::string title;
  std::string target;
  // "Exit code 0". It stays empty if the daemon did not live to see the end.
  std::string outcome;
  // What the tool needs to act on the entry later, such as the items to put back.
  json::object data;
};

// A tool adds its entry before it acts and concludes it afterwards, so that no crash hides a change.
class History {
 public:
  virtual ~History() = default;
  // Gives the entry its id and time.
  virtual std::int64_t add(const HistoryEntry& entry) = 0;
  virtual void conclude(std::int64_t id, std::string_view outcome, const json::object& data) = 0;
  // The newest first. For the next page, pass the last id of this one.
  virtual std::vector<HistoryEntry> page(std::optional<std::int64_t> before, std::size_t count) = 0;
};

// For after the act, when a full disk must not turn what happened into "Nothing was done".
bool try_to_conclude(History& history, std::int64_t id, std::string_view outcome,
                     const json::object& data = {});

}  // namespace deskgate::gate
