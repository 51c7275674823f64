#include "tools/apps/locate.h"

#include <fmt/ranges.h>

#include <array>
#include <climits>
#include <map>

#include "base/text.h"

namespace deskgate::apps {
namespace {

// An earlier action's dialog may still be opening.
constexpr Duration kMostWaitForName = 5s;
constexpr Duration kWaitBeforeClosedMenus = 500ms;
constexpr std::size_t kMostCandidates = 10;

std::string usual_role(std::string_view role) {
  static const std::map<std::string_view, std::string_view> kOtherNames{
      {"push button", "button"}, {"entry", "text"},         {"textbox", "text"},
      {"checkbox", "check box"}, {"combobox", "combo box"}, {"page tab", "tab"},
      {"table cell", "cell"},    {"radio", "radio button"}, {"password text", "password"}};
  const std::string name = fold(trim(role));
  const auto other = kOtherNames.find(name);
  return other == kOtherNames.end() ? name : std::string(other->second);
}

[[noreturn]] void refuse_stale(std::string_view what, bool is_gone) {
  fail(Code::stale, "{} {}. Read the app with get_state.", what,
       is_gone ? "is gone" : "has become something else");
}

Found by_index(Visit& visit, Index index) {
  const Indexes::Known known = visit.remember([&](Memory& memory) { return memory.indexes.find(index); });
  const std::vector<Window> windows = visit.windows();
  visit.work_in(known.window, windows);
  Found found;
  for (const Reach reach : {Reach::on_screen, Reach::everything}) {
    found.scene = visit.look(reach, windows);
    found.scene->ask_for_cell(known.name);
    found.line = found.scene->line_of(known.ref);
    if (found) break;
  }
  if (!found || !known.is(*found.line)) refuse_stale(fmt::format("Element [{}]", index), !found);
  return found;
}

// Keeps those that `holds` for, if there are any.
template <class Predicate>
void prefer(std::vector<const Line*>& lines, Predicate holds) {
  if (std::ranges::any_of(lines, holds)) std::erase_if(lines, std::not_fn(holds));
}

bool holds_value(const Element& element) {
  constexpr std::array kWithValue{Family::toggle, Family::number, Family::date,
                                  Family::combo,  Family::list,   Family::cell};
  return element.editable || element.checkable || std::ranges::count(kWithValue, element.role.family) > 0;
}

std::vector<const Line*> matches(const Scene& scene, const api::Target& target, Purpose purpose) {
  const std::string name = plain_name(*target.name);
  const std::string role = usual_role(target.role.value_or(""));
  std::vector<const Line*> lines;
  for (const Line& line : scene.lines) {
    // A combo box also goes by what it shows.
    const bool shows_it = line.element->is(Family::combo) && plain_name(line.value) == name;
    if ((shows_it || plain_name(line.name) == name) && (role.empty() || role == line.element->role.name))
      lines.push_back(&line);
  }
  prefer(lines, [](const Line* line) { return !line->in_closed_menu; });
  prefer(lines, [](const Line* line) {
    return !line->element->is(Family::label) && !line->element->is(Family::wrapper);
  });
  // While a menu is open, a click reaches nothing else.
  prefer(lines, [](const Line* line) {
    return line->in_overlay && line->element->showing && line->element->within(Family::menu) != nullptr;
  });
  if (purpose == Purpose::value) prefer(lines, [](const Line* line) { return holds_value(*line->element); });
  prefer(lines, [&](const Line* line) { return line->name == *target.name; });
  return lines;
}

// The first few, with the indexes that they can be used by.
std::string list_of(Visit& visit, const Scene& scene, const std::vector<const Line*>& lines) {
  std::vector<std::string> candidates;
  for (const Line* line : std::span(lines).first(std::min(lines.size(), kMostCandidates))) {
    const Index index = visit.remember([&](Memory& memory) {
      return memory.indexes.of(*line, scene.window.id, visit.desktop().reserve_indexes);
    });
    candidates.push_back(fmt::format("[{}] {}", index, shorten(describe(*line), 80)));
  }
  return fmt::to_string(fmt::join(candidates, ", "));
}

[[noreturn]] void refuse_unknown(Visit& visit, const Scene& scene, const api::Target& target,
                                 Purpose purpose) {
  const std::string name = plain_name(*target.name);
  std::vector<const Line*> near;
  for (const Line& line : scene.lines) {
    const bool is_field = purpose == Purpose::value && line.element->showing && line.element->editable;
    if (is_field || plain_name(line.name).find(name) != std::string::npos) near.push_back(&line);
  }
  std::ranges::stable_partition(near, [](const Line* line) { return line->element->showing; });
  fail(Code::not_found, "No {} is named {} in the window {}. {}", target.role.value_or("element"),
       quote(*target.name), quote(shorten(scene.window.title, 100)),
       near.empty() ? "Look with get_state and query."
                    : fmt::format("It has: {}.", list_of(visit, scene, near)));
}

// Many apps do not say what a label is for. It is for what lies next to its right, or else just below it.
const Line* control_for(const Scene& scene, const Line& label) {
  const Rect from = scene.place_of(*label.element);
  std::pair<int, const Line*> right{INT_MAX, nullptr};
  std::pair<int, const Line*> below{from.height, nullptr};
  for (const Line& line : scene.lines) {
    if (!line.element->showing || line.in_overlay != label.in_overlay || line.element->is(Family::list))
      continue;
    const Rect place = scene.place_of(*line.element);
    if (place.contains({place.x, from.centre().y}) && place.x > from.centre().x && place.x < right.first)
      right = {place.x, &line};
    const int gap = place.y - from.bottom();
    if (place.contains({from.x + 2, place.y}) && place.y > from.centre().y && gap < below.first)
      below = {gap, &line};
  }
  for (const Line* line : {right.second, below.second}) {
    if (line != nullptr && holds_value(*line->element)) return line;
  }
  return &label;
}

Found by_name(Visit& visit, const api::Target& target, Purpose purpose) {
  const Clock& clock = visit.desktop().clock;
  const Time start = clock.now();
  const bool is_changing = visit.deeds() > 0;
  Found found;
  const auto search = [&](Reach reach) {
    found.scene = visit.look(reach);
    found.scene->ask_for_cell(*target.name);
    const std::vector<const Line*> lines = matches(*found.scene, target, purpose);
    if (lines.empty()) return false;
    if (is_changing && lines.front()->in_closed_menu && clock.now() - start < kWaitBeforeClosedMenus)
      return false;
    if (lines.size() > 1) {
      fail(Code::invalid_params, "{} elements have that name: {}. Give an index, or a role.", lines.size(),
           list_of(visit, *found.scene, lines));
    }
    found.line = lines.front();
    if (purpose == Purpose::value && found.element().is(Family::label) && found.element().showing)
      found.line = control_for(*found.scene, *found.line);
    return true;
  };
  if (!visit.eventually(is_changing ? kMostWaitForName : 0s,
                        [&] { return search(Reach::on_screen) || search(Reach::everything); })) {
    refuse_unknown(visit, *found.scene, target, purpose);
  }
  return found;
}

const Line* line_for(Visit& visit, const Scene& scene, const api::Target& target) {
  if (!target.index) {
    const std::vector<const Line*> lines = matches(scene, target, Purpose::value);
    return lines.size() == 1 ? lines.front() : nullptr;
  }
  const Indexes::Known known =
      visit.remember([&](Memory& memory) { return memory.indexes.find(*target.index); });
  const Line* line = scene.line_of(known.ref);
  return line != nullptr && known.is(*line) ? line : nullptr;
}

// What tells this field from others is its own name, not a row's content or a name that it borrows.
bool stands_alone(const Line& line) {
  const Element& element = *line.element;
  return (element.is(Family::field) || element.is(Family::password)) && line.row == 0 &&
         line.name == element.name;
}

}  // namespace

Found locate_to_set(Visit& visit, const api::Target& target) {
  if (const std::shared_ptr<Scene> scene = visit.look_before_writes()) {
    const Line* line = line_for(visit, *scene, target);
    if (line != nullptr && stands_alone(*line) && scene->tree->is_unchanged(*line->element, scene->frames))
      return {scene, line};
  }
  return locate(visit, target, Purpose::value);
}

Found locate(Visit& visit, const api::Target& target, Purpose purpose) {
  return target.index ? by_index(visit, *target.index) : by_name(visit, target, purpose);
}

void require_operable(const Found& found) {
  if (found.element().within(Family::terminal) != nullptr)
    fail(Code::blocked, "That is a terminal, which agents are never offered.");
  // An accessibility action would go through, though the app counts on getting none.
  if (const Window* dialog = found.scene->dialog_in_the_way()) {
    fail(Code::blocked, "The dialog {} is in the way. Deal with it first.",
         quote(shorten(dialog->title, 100)));
  }
  if (found.element().disabled) fail(Code::failed, "The {} is disabled.", mention(found));
}

Found still(Visit& visit, const Found& found) {
  Found again = visit.look_again(found);
  if (!again || again.line->name != found.line->name || again.line->row != found.line->row)
    refuse_stale("The " + mention(found), !again);
  return again;
}

std::string mention(const Found& found) {
  const std::string role(found.element().role.name);
  return found.line->name.empty() ? role : role + ' ' + quote(shorten(found.line->name, 60));
}

}  // namespace deskgate::apps
