#include "tools/apps/values.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <regex>

#include "base/text.h"
#include "base/utf8.h"
#include "tools/apps/locate.h"
#include "tools/apps/numbers.h"
#include "tools/apps/pointing.h"
#include "tools/apps/typing.h"

namespace deskgate::apps {
namespace {

bool is_same_number(std::optional<double> one, std::optional<double> other) {
  return one && other && std::abs(*one - *other) <= 1e-9 * std::max(1.0, std::abs(*one));
}

bool is_same_number(std::string_view first, std::string_view second) {
  return is_same_number(number_in(first), number_in(second));
}

std::optional<bool> truth_in(std::string_view text) {
  static const std::map<std::string_view, bool> kWords{
      {"true", true},   {"on", true},   {"yes", true}, {"checked", true},    {"1", true},
      {"false", false}, {"off", false}, {"no", false}, {"unchecked", false}, {"0", false}};
  const auto word = kWords.find(fold(trim(text)));
  return word == kWords.end() ? std::nullopt : std::optional(word->second);
}

void read_back(Visit& visit, const Found& found, const std::function<bool(const Line&)>& is_set) {
  Found now;
  const bool took = visit.eventually(kMostWaitForReadBack, [&] {
    now = visit.look_again(found);
    return now && is_set(*now.line);
  });
  if (!took) {
    fail(Code::failed, "The {} did not take that value. It is now {}.", mention(found),
         now ? shorten(describe(*now.line), 200) : "gone");
  }
  visit.remember([&](Memory& memory) { memory.indexes.follow_edit(*found.line, *now.line); });
}

// Returns whether it went through the tree, not by keys.
bool set_text(Visit& visit, const Found& field, const std::string& given) {
  const Element& element = field.element();
  const std::string text = typeable(given);
  if (!element.multi_line && text.find('\n') != std::string::npos) {
    fail(Code::invalid_params, "The {} holds one line only. To press Return, use press_key.", mention(field));
  }
  const bool is_written = visit.act([&] { return field.tree().set_text(element, text); });
  if (is_written) {
    visit.remember([&](Memory& memory) { memory.pending_focus = element.ref; });
  } else {
    if (text.find('\t') != std::string::npos)
      fail(Code::unsupported, "The {} takes text by keys only, and a tab would leave it.", mention(field));
    give_focus(visit, field);
    std::vector<Chord> chords = text.empty() ? parse_chords("backspace") : chords_for(text);
    if (!field.tree().text(element).text.empty())
      chords.insert(chords.begin(), parse_chords("ctrl+a").front());
    send_keys(visit, chords);
  }
  read_text_back(visit, field, text,
                 [](const std::string& now, const std::string& wanted) { return now == wanted; });
  if (is_written) visit.wrote(element);
  follow_edit(visit, field);
  return is_written;
}

void set_number(Visit& visit, const Found& found, const std::string& value) {
  const std::optional<double> number = number_in(value);
  if (!number || !visit.act([&] { return found.tree().set_number(found.element(), *number); })) {
    if (!found.element().editable)
      fail(Code::invalid_params, "The {} takes a number, such as 12.5.", mention(found));
    if (!set_text(visit, found, value)) return;
    // A spin button acts on its text only when the focus leaves it.
    give_focus(visit, found);
    send_keys(visit, parse_chords("tab"));
    visit.settle();
  }
  read_back(visit, found, [&](const Line& line) {
    return line.value == value || is_same_number(number_shown_in(line.value), number_shown_in(value));
  });
}

void set_checked(Visit& visit, const Found& found, const std::string& value) {
  const std::optional<bool> wanted = truth_in(value);
  if (!wanted) fail(Code::invalid_params, "The {} takes true or false.", mention(found));
  const auto is_set = [&](const Line& line) {
    return !line.element->mixed && line.element->checked == *wanted;
  };
  if (is_set(*found.line)) return;
  press(visit, found);
  // From mixed, one click may land on either state.
  if (found.element().mixed) {
    visit.settle();
    if (const Found now = still(visit, found); !is_set(*now.line)) press(visit, now);
  }
  read_back(visit, found, is_set);
}

bool is_choice(const Element& element) {
  return element.is(Family::menu_item) || element.is(Family::item) || element.is(Family::cell) ||
         element.is(Family::tab);
}

// The choices of a list or a combo box, which an open combo box may keep in a popup of their own.
std::vector<const Line*> choices_of(const Found& holder) {
  std::vector<const Line*> choices;
  for (const Line& line : holder.scene->lines) {
    const Element* above = line.element->parent;
    while (above != nullptr && above != &holder.element() && (above->is(Family::item) || !is_choice(*above)))
      above = above->parent;
    const bool belongs = above == &holder.element() ||
                         (holder.element().is(Family::combo) && line.in_overlay && !holder.line->in_overlay);
    if (belongs && is_choice(*line.element) && !line.name.empty()) choices.push_back(&line);
  }
  return choices;
}

Found find_choice(Visit& visit, const Found& holder, const std::string& value,
                  std::vector<std::string>& names) {
  const std::shared_ptr<Scene> scene = visit.look(Reach::everything);
  const Line* line = scene->line_of(holder.element().ref);
  const std::vector<const Line*> choices =
      line == nullptr ? std::vector<const Line*>() : choices_of({scene, line});
  auto choice = std::ranges::find(choices, value, &Line::name);
  if (choice == choices.end())
    choice = std::ranges::find_if(choices,
                                  [&](const Line* other) { return fold(other->name) == fold(trim(value)); });
  names.clear();
  for (const Line* other : choices) names.push_back(quote(other->name));
  return {scene, choice == choices.end() ? nullptr : *choice};
}

[[noreturn]] void refuse_choice(const Found& holder, const std::string& value,
                                const std::vector<std::string>& names) {
  fail(Code::not_found, "The {} has no choice {}. It has: {}.", mention(holder), quote(shorten(value, 100)),
       names.empty() ? "none that it names, so click it and take a screenshot"
                     : shorten(fmt::to_string(fmt::join(names, ", ")), 1000));
}

void choose_in_list(Visit& visit, const Found& list, const std::string& value) {
  std::vector<std::string> names;
  const Found choice = find_choice(visit, list, value, names);
  if (!choice) refuse_choice(list, value, names);
  if (!visit.act([&] { return choice.tree().choose(*choice.element().parent, choice.element()); }))
    press(visit, choice);
  read_back(visit, choice, [](const Line& line) { return line.element->selected || line.element->checked; });
}

// Leaves the combo box open, unless it has no such choice.
Found open_for_choice(Visit& visit, const Found& combo, const std::string& value) {
  std::vector<std::string> names;
  press(visit, combo);
  visit.settle();
  Found choice = find_choice(visit, combo, value, names);
  if (!choice) {
    send_keys(visit, parse_chords("escape"));
    refuse_choice(combo, value, names);
  }
  return choice;
}

void choose_in_combo(Visit& visit, const Found& combo, const std::string& value) {
  if (combo.line->value == value) return;
  std::vector<std::string> names;
  Found choice = find_choice(visit, combo, value, names);
  const Element* field = combo.element().find([](const Element& element) { return element.editable; });
  if (const Line* line = field != nullptr ? combo.scene->line_of(field->ref) : nullptr;
      line != nullptr && !choice) {
    set_text(visit, {combo.scene, line}, value);
    return;
  }
  if (!choice && !names.empty()) refuse_choice(combo, value, names);
  if (!choice || !visit.act([&] { return choice.tree().choose(combo.element(), choice.element()); })) {
    choice = open_for_choice(visit, combo, value);
    point_and_click(visit, choice);
    visit.settle();
    // One that does not tell its value is opened again, to see what is selected.
    if (const Found now = visit.look_again(combo); now && now.line->value.empty()) {
      const bool is_selected = open_for_choice(visit, now, value).element().selected;
      send_keys(visit, parse_chords("escape"));
      if (is_selected) return;
    }
  }
  read_back(visit, combo, [&](const Line& line) { return line.value == choice.line->name; });
}

// Firefox does not tell a part's greatest value, but goes to it on End, except in the year.
double maximum_of(Visit& visit, const Found& part) {
  constexpr double kLastYear = 9999;
  if (const double most = part.tree().maximum(part.element()); most > 0) return most;
  if (utf8::length(part.line->value) >= 4) return kLastYear;
  std::optional<double> shown;
  const auto press = [&](std::string_view key, bool fills) {
    send_keys(visit, parse_chords(key));
    visit.eventually(kMostWaitForReadBack, [&] {
      return (shown = number_in(still(visit, part).line->value)).has_value() == fills;
    });
  };
  give_focus(visit, part);
  press("backspace", false);
  press("end", true);
  return shown.value_or(kLastYear);
}

// A browser's date field is a spin button a part, in the order of the user's locale.
void set_date(Visit& visit, const Found& field, const std::string& value) {
  using namespace std::chrono;
  std::smatch date;
  const bool is_date = std::regex_match(value, date, std::regex(R"((\d{4})-(\d\d)-(\d\d))")) &&
                       (year(std::stoi(date[1])) / std::stoi(date[2]) / std::stoi(date[3])).ok();
  if (!is_date) fail(Code::invalid_params, "The {} takes a date such as 2027-03-14.", mention(field));
  std::vector<Found> numbers;
  field.element().each([&](const Element& element) {
    if (element.is(Family::number)) numbers.push_back({field.scene, field.scene->line_of(element.ref)});
  });
  // By their place in `date`.
  std::map<std::size_t, Found> parts;
  for (const Found& part : numbers.size() == 3 ? numbers : std::vector<Found>()) {
    const double most = maximum_of(visit, part);
    parts[most <= 12 ? 2 : most <= 31 ? 3 : 1] = part;
  }
  if (parts.size() != 3)
    fail(Code::unsupported, "The {} is not a plain date. Type into its parts.", mention(field));
  for (const auto& [place, part] : parts) {
    const std::string digits = date[place];
    give_focus(visit, still(visit, part));
    send_keys(visit, chords_for(digits));
    read_back(visit, part, [&](const Line& line) { return is_same_number(line.value, digits); });
  }
}

void set_cell(Visit& visit, const Found& cell, const std::string& given) {
  const std::string value = typeable(given);
  if (value.find_first_of("\n\t") != std::string::npos)
    fail(Code::invalid_params, "A cell takes one line with no tab. To fill several, use type.");
  give_focus(visit, cell);
  const std::string old = cell.element().in_sheet() ? cell.tree().text(cell.element()).text : "";
  std::vector<Chord> chords = chords_for(value);
  // In a spreadsheet the first character opens the cell. Delete alone would empty all that is selected.
  if (cell.element().in_sheet() && value.empty()) chords = parse_chords("x backspace");
  if (!cell.element().in_sheet()) {
    send_keys(visit, parse_chords("f2"));
    const bool opened = visit.eventually(kMostWaitForReadBack, [&] {
      const std::shared_ptr<Scene> scene = visit.look();
      return scene->focused() != nullptr && scene->focused()->element->editable;
    });
    if (!opened) fail(Code::unsupported, "The {} did not open for editing.", mention(cell));
    chords.insert(chords.begin(), parse_chords("ctrl+a").front());
  }
  // Delete takes away a completion that the app proposed, or else the old content.
  std::ranges::copy(parse_chords("delete return"), std::back_inserter(chords));
  send_keys(visit, chords);
  read_back(visit, cell, [&](const Line& line) {
    // A spreadsheet shows a formula's result, and a number in the cell's format.
    const std::string entered = line.element->in_sheet() ? cell.tree().text(*line.element).text : line.name;
    // It tells only how a formula begins, which must not be the old one's beginning with the old result.
    const bool has_changed = entered != old || line.value != cell.line->value || fold(entered) == fold(value);
    const bool same_formula =
        entered.starts_with('=') && fold(value).starts_with(fold(entered)) && has_changed;
    return entered == value || line.value == value || same_formula || is_same_number(entered, value);
  });
}

}  // namespace

void perform(Visit& visit, const api::SetValue& set) {
  const Found found = locate_to_set(visit, set.target);
  require_operable(found);
  const Element& element = found.element();
  if (element.is(Family::combo)) return choose_in_combo(visit, found, set.value);
  if (element.is(Family::number)) return set_number(visit, found, set.value);
  if (element.is(Family::date)) return set_date(visit, found, set.value);
  if (element.editable) return static_cast<void>(set_text(visit, found, set.value));
  if (element.is(Family::list)) return choose_in_list(visit, found, set.value);
  if (element.is(Family::toggle) || element.checkable) return set_checked(visit, found, set.value);
  if (element.is(Family::cell)) return set_cell(visit, found, set.value);
  fail(Code::unsupported, "The {} has no value that can be set. Try click.", mention(found));
}

}  // namespace deskgate::apps
