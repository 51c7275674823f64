#include "tools/system/storage/bin.h"

#include <fmt/ranges.h>

#include <map>

#include "api/system.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/shared/report.h"
#include "tools/system/storage/percent_encoding.h"

namespace deskgate::tools::system {

DESKGATE_ENUM(Fate, planned, not_moved, in_trash, put_back, deleted, gone);

namespace {

constexpr std::string_view kTool = api::MoveToTrash::about.name;

struct Entry {
  Path path;
  Path slot;
  std::uint64_t bytes = 0;
  Fate fate = Fate::planned;
};

// JSON cannot hold every name as it is.
json::object data_of(const std::vector<Entry>& entries) {
  json::array items;
  for (const Entry& entry : entries) {
    items.push_back({{"path", percent_encode(entry.path.native())},
                     {"slot", percent_encode(entry.slot.native())},
                     {"bytes", entry.bytes},
                     {"state", name_of(entry.fate)}});
  }
  return {{"items", items}};
}

std::vector<Entry> entries_in(const gate::HistoryEntry& record) {
  const json::value data = record.tool == kTool ? record.data : json::value();
  std::vector<Entry> entries;
  for (const json::value& item : list_at(data, "/items")) {
    entries.push_back({percent_decode(text_at(item, "/path")), percent_decode(text_at(item, "/slot")),
                       static_cast<std::uint64_t>(number_at(item, "/bytes")),
                       named<Fate>(text_at(item, "/state")).value_or(Fate::not_moved)});
  }
  return entries;
}

// Names the items only where their fates differ.
std::string outcome_of(const std::vector<Entry>& entries) {
  constexpr std::array kWords{"Planned",  "Not moved",        "In the Trash",
                              "Put back", "Deleted for good", "No longer in the Trash"};
  std::map<Fate, std::vector<std::string>> names;
  for (const Entry& entry : entries) names[entry.fate].push_back(shown_path(entry.path));
  std::vector<std::string> parts;
  for (const auto& [fate, paths] : names) {
    const std::string words = kWords.at(static_cast<std::size_t>(fate));
    parts.push_back(
        names.size() == 1 ? words : fmt::format("{} ({}): {}", words, paths.size(), fmt::join(paths, ", ")));
  }
  return fmt::format("{}", fmt::join(parts, ". "));
}

// No slot is used twice, so the disk says what happened to a move that was cut off.
void find_out(std::vector<Entry>& entries, Trash& trash) {
  for (Entry& entry : entries) {
    if (entry.fate != Fate::planned) continue;
    entry.fate = trash.holds(entry.slot) ? Fate::in_trash : Fate::not_moved;
    if (entry.fate == Fate::not_moved) trash.forget(entry.slot);
  }
}

std::string trouble_with(const Entry& entry, std::string_view why) {
  return fmt::format("{}: {}.", shown_path(entry.path), why);
}

}  // namespace

Bin::Bin(Trash& trash, gate::History& history, gate::AuditLog& log, Signal& changes)
    : trash_(trash), history_(history), log_(log), changes_(changes) {
  constexpr std::size_t kRecent = 200;
  for (const gate::HistoryEntry& record : history_.page(std::nullopt, kRecent)) {
    if (record.tool != kTool || !record.outcome.empty()) continue;
    std::vector<Entry> entries = entries_in(record);
    find_out(entries, trash_);
    gate::try_to_conclude(history_, record.id, outcome_of(entries), data_of(entries));
  }
}

api::Result Bin::move(const std::vector<Chosen>& chosen, const std::string& what,
                      const gate::Permit& permit) {
  const std::scoped_lock lock(mutex_);
  std::vector<Entry> entries;
  std::vector<std::string> names;
  for (const Chosen& item : chosen) {
    entries.push_back({item.path, item.held->slot(), item.bytes});
    names.push_back(shown_path(item.path));
  }
  const std::int64_t id = history_.add({.origin = permit.session().caller().name,
                                        .tool = std::string(kTool),
                                        .title = "Move to the Trash: " + what,
                                        .target = fmt::format("{}", fmt::join(names, ", ")),
                                        .data = data_of(entries)});
  json::array moved;
  std::uint64_t bytes = 0;
  std::vector<std::string> troubles;
  Code code = Code::failed;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    try {
      if (const auto cut = permit.interruption()) fail(cut->code(), "the call was cut short");
      chosen[at].held->move();
      entries[at].fate = Fate::in_trash;
      moved.emplace_back(names[at]);
      bytes += entries[at].bytes;
    } catch (const Failure& failure) {
      entries[at].fate = Fate::not_moved;
      troubles.push_back(trouble_with(entries[at], failure.what()));
      code = failure.code();
    }
  }
  gate::try_to_conclude(history_, id, outcome_of(entries), data_of(entries));
  if (!troubles.empty()) {
    throw Failure(code,
                  fmt::format("Moved {} of {} (History entry {}). Not moved: {}", moved.size(),
                              count_of(chosen.size(), "item"), id, fmt::join(troubles, " ")),
                  moved.empty() ? Effect::none : Effect::partial);
  }
  return api::Result::of(
      {{"moved", moved},
       {"bytes", bytes},
       {"history_id", id},
       {"note", fmt::format("No space is freed yet. {} will be once the user empties the Trash, or chooses "
                            "Delete for good in deskgate's History, which also has Put Back.",
                            size_text(bytes))}});
}

std::string Bin::put_back(std::int64_t id, std::string_view origin) {
  return settle(id, origin, true);
}

std::string Bin::delete_for_good(std::int64_t id, std::string_view origin) {
  return settle(id, origin, false);
}

std::string Bin::settle(std::int64_t id, std::string_view origin, bool restore) {
  const std::scoped_lock lock(mutex_);
  const std::vector<gate::HistoryEntry> page = history_.page(id + 1, 1);
  if (page.empty() || page[0].id != id || page[0].tool != kTool) {
    fail(Code::not_found, "History has no move to the Trash with the id {}. See `deskgate history`.", id);
  }
  if (!is_open(page[0])) fail(Code::not_found, "Nothing of that move is in the Trash. {}.", page[0].outcome);
  std::vector<Entry> entries = entries_in(page[0]);
  find_out(entries, trash_);

  std::size_t done = 0;
  std::vector<std::string> troubles;
  for (Entry& entry : entries) {
    if (entry.fate != Fate::in_trash) continue;
    try {
      if (!trash_.holds(entry.slot)) {
        // With its Trash, the item may be on a drive that is unplugged, and come back.
        if (trash_.holds(entry.slot.parent_path().parent_path())) {
          entry.fate = Fate::gone;
          trash_.forget(entry.slot);
        }
        fail(Code::not_found, "it is no longer in the Trash");
      }
      restore ? trash_.restore(entry.slot, entry.path) : trash_.erase(entry.slot);
      entry.fate = restore ? Fate::put_back : Fate::deleted;
      ++done;
    } catch (const Failure& failure) {
      troubles.push_back(trouble_with(entry, failure.what()));
    }
  }
  gate::try_to_conclude(history_, id, outcome_of(entries), data_of(entries));
  changes_.notify();
  std::string summary = fmt::format("{} {}", restore ? "Put back" : "Deleted", count_of(done, "item"));
  // The log comes last: on a full disk, this is the way to make room for it.
  try {
    log_.write({{"caller", origin},
                {"session", ""},
                {"tool", restore ? "put back" : "delete for good"},
                {"target", fmt::format("History entry {}", id)},
                {"decision", "allow"},
                {"rule", "The user's own doing"},
                {"outcome", troubles.empty() ? "ok" : "failed"}});
  } catch (const Failure&) {
    summary += ", which the audit log could not record";
  }
  if (!troubles.empty())
    throw Failure(Code::failed, fmt::format("{}. Not {}", summary, fmt::join(troubles, " Not ")),
                  done > 0 ? Effect::partial : Effect::none);
  return summary;
}

bool Bin::is_open(const gate::HistoryEntry& entry) {
  return std::ranges::any_of(entries_in(entry), [](const Entry& item) {
    return item.fate == Fate::in_trash || item.fate == Fate::planned;
  });
}

}  // namespace deskgate::tools::system
