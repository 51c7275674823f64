// An app's user interface, free of any toolkit's habits.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate::apps {

// Roles that are read and operated alike.
enum class Family {
  // Only holds others: left out unless it has a name.
  wrapper,
  // Always left out: separators, scroll bars.
  ornament,
  label,
  image,
  button,
  link,
  toggle,
  field,
  password,
  number,
  progress,
  date,
  combo,
  menu,
  menu_item,
  tab,
  // Holds items, cells or tabs.
  list,
  item,
  cell,
  dialog,
  document,
  terminal,
  other,
};

struct Role {
  std::string_view name;
  Family family = Family::other;
};

struct Element {
  // Names the element to its tree, for as long as it lives.
  std::string ref;
  Role role;
  std::string name;
  std::string value;
  // Where `value` is only a part of a long text: its first character, and the length of the whole.
  std::size_t excerpt_start = 0;
  std::size_t full_length = 0;

  bool showing = true;
  bool disabled = false;
  bool focused = false;
  bool checkable = false;
  bool checked = false;
  bool mixed = false;
  bool selected = false;
  bool expanded = false;
  bool collapsed = false;
  bool editable = false;
  bool multi_line = false;
  // An open menu, popover or dialog. It floats over what holds it.
  bool overlay = false;
  bool scrolls = false;
  // A spreadsheet's grid, whose cells go by address.
  bool sheet = false;
  // A password's `full_length` is all that is told.
  bool withheld = false;

  std::vector<Element> children;
  // Set by the scene that holds the element.
  const Element* parent = nullptr;

  bool is(Family family) const { return role.family == family; }
  bool in_sheet() const { return parent != nullptr && parent->sheet; }

  // The first element, from this one down, that `matches`.
  template <class Predicate>
  const Element* find(const Predicate& matches) const {
    if (matches(*this)) return this;
    for (const Element& child : children) {
      if (const Element* found = child.find(matches)) return found;
    }
    return nullptr;
  }

  template <class Visitor>
  void each(const Visitor& visit) const {
    visit(*this);
    for (const Element& child : children) child.each(visit);
  }

  // The first element, from this one up, of that family.
  const Element* within(Family family) const {
    const Element* element = this;
    while (element != nullptr && !element->is(family)) element = element->parent;
    return element;
  }
};

}  // namespace deskgate::apps
