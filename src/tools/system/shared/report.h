// What the system's reports and cards have in common.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "gate/history.h"
#include "gate/toolbox.h"

namespace deskgate::tools::system {

// A name as agents and the log may see it.
std::string shown(const std::string& name);
// The same for a path, which tools accept back in this form.
std::string shown_path(const std::filesystem::path& path);
// The same for a command line, on one line and cut to `limit` characters.
std::string shown_command(const std::vector<std::string>& arguments, std::size_t limit = 200);

// "45 s", "12 min", "3 h 5 min", "2 d 4 h".
std::string duration_text(std::int64_t seconds);
// To the nearest whole number. Nothing is 0% of nothing.
std::int64_t percent(double part, double whole);

// Whether `word` is one of `words`, which spaces separate. A * at the end of one stands for anything.
bool is_among(std::string_view word, std::string_view words);

template <class Items, class Key>
void sort_largest_first(Items& items, Key key) {
  std::ranges::stable_sort(items, std::greater(), key);
}

// Puts the first `limit` items under `name`, and counts the rest as NAME_left_out.
template <class Items, class Describe>
void put_list(json::object& report, const std::string& name, const Items& items, std::int64_t limit,
              Describe describe) {
  json::array list;
  for (auto item = items.begin(); item != items.end() && std::ssize(list) < limit; ++item) {
    list.emplace_back(describe(*item));
  }
  report[name] = std::move(list);
  if (std::ssize(items) > limit) report[name + "_left_out"] = std::ssize(items) - limit;
}

// Adds a tool that only looks. `look` is called as json::object(const Args&, const Permit&).
template <class Args, class Look>
void add_read(gate::Toolbox& toolbox, Look look) {
  toolbox.add<Args>([look](const Args& args, gate::Inquiry& /*inquiry*/) {
    return gate::Plan{
        .run = [look, args](gate::Permit permit) { return api::Result::of(look(args, permit)); }};
  });
}

// An action's entry in History, from before it acts until its outcome is known.
class Deed {
 public:
  Deed(gate::History& history, const gate::Permit& permit, gate::HistoryEntry entry);

  void conclude(std::string_view outcome) const { gate::try_to_conclude(history_, id_, outcome); }
  // Concludes with the failure's message, and throws it.
  [[noreturn]] void abandon(const Failure& failure) const;

 private:
  gate::History& history_;
  std::int64_t id_ = 0;
};

}  // namespace deskgate::tools::system
