#include "tools/apps/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "base/json.h"
#include "base/text.h"
#include "tools/apps/numbers.h"

namespace deskgate::apps {
namespace {

bool is_any(const Element& element, std::initializer_list<Family> families) {
  return std::ranges::count(families, element.role.family) > 0;
}

// Joins the names of those below `element` that count, short of nested rows and overlays.
template <class Predicate>
void gather(const Element& element, Predicate counts, std::string& text) {
  for (const Element& child : element.children) {
    if (child.overlay || is_any(child, {Family::item, Family::menu, Family::list})) continue;
    // A cell may be drawn by several parts that take turns, with one text.
    if (counts(child) && !child.name.empty() && child.name != text)
      text += (text.empty() ? "" : " ") + child.name;
    gather(child, counts, text);
  }
}

std::string labels_in(const Element& element) {
  std::string text;
  gather(
      element, [](const Element& below) { return below.is(Family::label); }, text);
  return text;
}

bool holds(const Element& element, Family family) {
  return std::ranges::any_of(element.children, [&](const Element& child) { return child.is(family); });
}

std::size_t digest_of_row(const Element& row) {
  std::string text = row.name;
  gather(
      row,
      [](const Element& below) {
        return is_any(below, {Family::label, Family::cell, Family::link});
      },
      text);
  return std::hash<std::string>()(text) | 1U;
}

class Outliner {
 public:
  std::vector<Line> run(const std::vector<Element>& roots) {
    for (const Element& root : roots) {
      if (root.overlay) {
        add(root, {});
      } else {
        for (const Element& child : root.children) add(child, {});
      }
    }
    // The innermost overlay is the one that has the user's attention.
    std::vector<Line> lines;
    for (std::vector<Line>& section : std::views::reverse(sections_)) {
      drop_repeated_labels(section);
      std::ranges::move(section, std::back_inserter(lines));
    }
    return lines;
  }

 private:
  struct Place {
    std::size_t section = 0;
    std::size_t depth = 0;
    std::size_t row = 0;
    // What the nearest line above already says.
    std::string_view said;
    bool in_closed_menu = false;
    bool in_combo = false;
  };

  void add(const Element& element, Place place) {
    if (element.is(Family::ornament)) return;
    if (element.overlay) {
      place = {.section = sections_.size()};
      sections_.emplace_back();
    }
    const bool is_own_row = element.is(Family::cell) && place.row == 0 && !element.in_sheet();
    if (element.is(Family::item) || is_own_row) place.row = digest_of_row(element);
    const bool opens = element.parent != nullptr && is_any(*element.parent, {Family::menu, Family::combo});
    place.in_closed_menu |= !element.showing && (opens || is_any(element, {Family::menu, Family::menu_item}));

    Line line{.element = &element,
              .depth = place.depth,
              .name = element.name,
              .value = element.value,
              .row = place.row,
              .in_overlay = place.section > 0,
              .in_closed_menu = place.in_closed_menu};
    borrow_labels(line);
    const std::string said = element.is(Family::combo) ? line.value : line.name;
    if (is_worth_a_line(line, place)) {
      sections_[place.section].push_back(std::move(line));
      ++place.depth;
      place.said = is_any(element, {Family::wrapper, Family::document, Family::dialog, Family::list})
                       ? std::string_view()
                       : said;
      place.in_combo |= element.is(Family::combo);
    }
    for (const Element& child : element.children) add(child, place);
  }

  // A wrapper that is there only to name the one control in it.
  static bool lends_name(const Element* element) {
    return element != nullptr && element->is(Family::wrapper) && element->children.size() == 1 &&
           element->children.front().name.empty() && element->children.front().children.empty();
  }

  static void borrow_labels(Line& line) {
    const Element& element = *line.element;
    if (lends_name(&element)) line.name.clear();
    if (lends_name(element.parent) && element.parent->parent != nullptr) line.name = element.parent->name;
    const bool is_control =
        is_any(element, {Family::button, Family::toggle, Family::link, Family::menu_item, Family::cell});
    const bool is_plain_row = element.is(Family::item) && !holds(element, Family::cell);
    if (line.name.empty() && (is_control || is_plain_row)) line.name = labels_in(element);
    if (line.value.empty() && element.is(Family::combo)) line.value = labels_in(element);
    if (element.is(Family::combo) && line.name == line.value) line.name.clear();
  }

  static bool is_worth_a_line(const Line& line, const Place& place) {
    const Element& element = *line.element;
    const bool says_nothing_new = line.value.empty() && place.said.find(line.name) != std::string_view::npos;
    // The slashes between the parts of a date.
    if (element.is(Family::label) && element.within(Family::date) != nullptr) return false;
    if (is_any(element, {Family::label, Family::image, Family::wrapper})) return !says_nothing_new;
    // A row that is only there to hold one control.
    if (element.is(Family::item) && line.name.empty() && !element.selected && element.children.size() == 1 &&
        is_any(element.children.front(), {Family::button, Family::toggle, Family::other}))
      return false;
    if (place.in_combo && is_any(element, {Family::button, Family::toggle})) return !says_nothing_new;
    return !element.is(Family::menu) || !line.name.empty() || element.overlay;
  }

  // A label beside the control that it names.
  static void drop_repeated_labels(std::vector<Line>& lines) {
    const auto names = [&](std::size_t label, std::size_t control) {
      return control < lines.size() && !lines[control].element->is(Family::label) &&
             lines[control].element->showing == lines[label].element->showing &&
             !lines[control].name.empty() && plain_name(lines[control].name) == plain_name(lines[label].name);
    };
    std::vector<bool> repeated(lines.size());
    for (std::size_t at = 0; at < lines.size(); ++at) {
      repeated[at] = lines[at].element->is(Family::label) && (names(at, at + 1) || names(at, at - 1));
    }
    std::vector<Line> kept;
    std::vector<std::size_t> dropped_depths;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      while (!dropped_depths.empty() && dropped_depths.back() >= lines[at].depth) dropped_depths.pop_back();
      if (repeated[at]) {
        dropped_depths.push_back(lines[at].depth);
      } else {
        kept.push_back(std::move(lines[at]));
        kept.back().depth -= dropped_depths.size();
      }
    }
    lines = std::move(kept);
  }

  // The window's own lines, then each overlay's.
  std::deque<std::vector<Line>> sections_{1};
};

}  // namespace

std::vector<Line> outline(const std::vector<Element>& roots) {
  return Outliner().run(roots);
}

std::string quote(std::string_view text) {
  return to_text(json::string_view(text));
}

std::string describe(const Line& line) {
  const Element& element = *line.element;
  std::string text(element.role.name);
  if (!line.name.empty()) text += ' ' + quote(line.name);
  if (element.withheld) {
    text += fmt::format(" = ({}, not shown)", count_of(element.full_length, "character"));
  } else if (!line.value.empty()) {
    const bool is_number =
        (element.is(Family::number) || element.is(Family::progress)) && number_in(line.value);
    text += " = " + (is_number ? std::string(trim(line.value)) : quote(line.value));
  }
  if (element.full_length > 0 && !element.withheld) {
    text += fmt::format(" (part of {} characters, from {}; all: true gives the rest)", element.full_length,
                        element.excerpt_start);
  }
  const std::initializer_list<std::pair<bool, std::string_view>> states{
      {element.is(Family::terminal), " (never offered)"},
      {element.checked, " checked"},
      {element.mixed, " mixed"},
      {element.selected, " selected"},
      {element.expanded, " expanded"},
      {element.collapsed, " collapsed"},
      {element.is(Family::field) && !element.editable, " read-only"},
      {element.disabled && !element.is(Family::label), " disabled"},
      {element.focused, " focused"}};
  for (const auto& [holds, word] : states) text += holds ? word : "";
  return text;
}

bool mentions(const Line& line, std::string_view folded, bool with_role) {
  const auto holds = [&](std::string_view text) {
    return !text.empty() && fold(text).find(folded) != std::string::npos;
  };
  return (with_role && holds(line.element->role.name)) || holds(line.name) || holds(line.value);
}

std::string plain_name(std::string_view name) {
  name = trim(name);
  for (const std::string_view ending : {"...", "…", ":"}) {
    if (name.size() > ending.size() && name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  return fold(trim(name));
}

}  // namespace deskgate::apps
