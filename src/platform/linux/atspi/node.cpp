#include "platform/linux/atspi/node.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <cctype>

#include "base/text.h"

namespace deskgate::platform::atspi {
namespace {

using apps::Element;
using apps::Family;

// Stands in a page's text for each child.
constexpr std::string_view kEmbedded = "\uFFFC";

bool is_plain_text(const Node& node) {
  return node.role == RoleId::static_text && node.child_count <= 0;
}

bool is_inline(const Node& node) {
  return node.family() == Family::link || node.role == RoleId::static_text;
}

// Firefox gives a block's text with a mark for each child. Chromium gives each run of text as a child.
std::string running_text(const Node& node) {
  const auto inline_text = [&](const Node* child) -> std::string {
    if (child == nullptr || !child->is_read || !is_inline(*child)) return " ";
    return child->name.empty() ? running_text(*child) : child->name;
  };
  std::string text;
  if (node.toolkit == Toolkit::chromium) {
    if (std::ranges::none_of(node.children,
                             [](const Node* child) { return child->is_read && is_plain_text(*child); }))
      return text;
    for (const Node* child : node.children) text += inline_text(child);
    return text;
  }
  std::string_view rest = node.text;
  bool has_own = false;
  for (std::size_t child = 0;; ++child) {
    const std::size_t mark = rest.find(kEmbedded);
    has_own |= !trim(rest.substr(0, mark)).empty();
    text += rest.substr(0, mark);
    if (mark == std::string_view::npos) return has_own ? text : "";
    text += inline_text(child < node.children.size() ? node.children[child] : nullptr);
    rest.remove_prefix(mark + kEmbedded.size());
  }
}

void set_words(Element& element, const Node& node) {
  element.name = trim(real_name(node));
  if (element.is(Family::combo)) {
    // Native combo boxes go by what they show, unless the app names them.
    element.value = node.toolkit == Toolkit::qt ? element.name : std::string(trim(node.text));
    if (!is_browser(node.toolkit) && element.name == element.value) element.name.clear();
  } else if (element.is(Family::field) || element.is(Family::number) || element.is(Family::progress) ||
             node.is_sheet || (node.parent != nullptr && node.parent->is_sheet)) {
    element.value = is_browser(node.toolkit) ? without_marks(node.text) : node.text;
    if (element.is(Family::field) && node.toolkit == Toolkit::qt && node.parent != nullptr &&
        node.parent->family() == Family::combo)
      element.name.clear();
  } else if (const std::string text(trim(without_marks(running_text(node)))); !text.empty()) {
    if (element.is(Family::wrapper) && element.name.empty()) element.role = role_of(RoleId::label);
    if (element.name.empty() || element.is(Family::label)) {
      element.name = text;
    } else if (element.name.find(text) == std::string::npos && !element.is(Family::button)) {
      element.value = text;
    }
  } else if (element.is(Family::label) && is_browser(node.toolkit) && node.role == RoleId::label &&
             !node.children.empty()) {
    element.name.clear();
  }
  if (element.name.empty()) element.name = trim(node.label);
  // WebKit puts the value of a control into the name that it takes from the label around it.
  if (node.toolkit == Toolkit::webkit && node.parent != nullptr && node.parent->role == RoleId::label)
    element.name = trim(without_marks(node.parent->text));
}

// What it says in words, itself or through a control in it, counts for more than its tool tip.
bool speaks_for_itself(const Element& element) {
  const bool is_named_by_content = element.is(Family::button) || element.is(Family::toggle) ||
                                   element.is(Family::item) || element.is(Family::wrapper);
  return !element.name.empty() ||
         (is_named_by_content && std::ranges::any_of(element.children, [](const Element& child) {
            return !child.overlay && !child.is(Family::image) && speaks_for_itself(child);
          }));
}

// A menu button of GTK 4 is only a shell around the button that does the work.
void unwrap_menu_button(Element& element) {
  if (!element.is(Family::button) || element.children.empty()) return;
  Element& inner = element.children.front();
  if (!inner.is(Family::button) && !inner.is(Family::toggle)) return;
  if (!speaks_for_itself(inner)) inner.name = element.name;
  if (inner.name == element.name) element.name.clear();
  inner.expanded = std::exchange(element.expanded, false);
  inner.checked &= !inner.expanded;
  element.role = role_of(RoleId::filler);
}

// A view that takes the focus and draws its content, with no object for anything but its column headers.
bool is_only_drawn(const Node& node, const Element& element) {
  const auto is_header = [&](const Node* child) {
    return node.toolkit == Toolkit::gtk4 && child->family() == Family::button;
  };
  return element.is(Family::wrapper) && node.has(State::focusable) && !node.in_page &&
         node.toolkit != Toolkit::webkit && std::ranges::all_of(node.children, is_header) &&
         node.parent != nullptr &&
         (node.parent->role == RoleId::scroll_pane || node.parent->role == RoleId::directory_pane);
}

void set_states(Element& element, const Node& node) {
  element.showing = node.showing;
  element.disabled = !node.has(State::sensitive) && !node.has(State::enabled);
  // In GTK 4 only the widget that was disabled says so.
  for (const Node* above = node.parent; above != nullptr && node.toolkit == Toolkit::gtk4;
       above = above->parent)
    element.disabled |= !above->has(State::sensitive);
  element.focused = node.has(State::focused) && (node.toolkit != Toolkit::qt || !element.is(Family::tab));
  element.checkable = node.has(State::checkable) || element.role.name == "check menu item" ||
                      element.role.name == "radio menu item";
  element.checked =
      node.has(State::checked) ||
      (node.has(State::pressed) && (node.toolkit == Toolkit::gtk4 || node.role == RoleId::toggle_button));
  element.mixed = node.has(State::indeterminate) && element.is(Family::toggle);
  element.selected = node.has(State::selected) ||
                     (node.toolkit == Toolkit::qt && element.is(Family::tab) && node.has(State::focused));
  element.expanded = node.has(State::expanded);
  element.collapsed = node.has(State::expandable) && !element.expanded &&
                      (element.is(Family::item) || element.is(Family::cell) || element.is(Family::toggle) ||
                       (element.is(Family::button) && node.in_row));
  element.editable = is_editable(node);
  element.multi_line = node.has(State::multi_line) && (node.role != RoleId::paragraph || node.in_page);
  element.scrolls = node.role == RoleId::scroll_pane || element.is(Family::document) ||
                    node.has(State::manages_descendants) || (element.is(Family::field) && element.multi_line);
  element.sheet = node.is_sheet;
  element.excerpt_start = node.excerpt_start;
  element.full_length = node.full_length;
  element.withheld = element.is(Family::password) && node.full_length > 0;
}

bool holds_focus(const Node& node) {
  return node.has(State::focused) ||
         std::ranges::any_of(node.children, [](const Node* child) { return holds_focus(*child); });
}

apps::Role role_for(const Node& node) {
  if (node.is_terminal.value_or(false)) return role_of(RoleId::terminal);
  const apps::Role role = role_of(node.role);
  if (is_editable(node) && (role.family == Family::label || role.family == Family::wrapper))
    return {node.role == RoleId::paragraph ? "paragraph" : "text", Family::field};
  // A cell of GTK 3 holds a cell for each thing that is drawn in it.
  if (role.family == Family::cell && node.parent != nullptr && node.parent->role == RoleId::table_cell &&
      !node.has(State::checkable))
    return role_of(RoleId::label);
  if (node.toolkit == Toolkit::gtk4 && node.name == "GtkToggleButton") return role_of(RoleId::toggle_button);
  // LibreOffice hides a combo box, and shows a toggle button of its own beside it.
  if (node.toolkit == Toolkit::gtk3 && node.role == RoleId::toggle_button && node.name.empty() &&
      node.parent != nullptr && node.parent->children.size() == 3) {
    const Node& beside = *node.parent->children[1];
    if (beside.family() == Family::combo && !beside.has(State::visible)) return role_of(beside.role);
  }
  if (role.family == Family::wrapper && is_popup(node)) return {"popover", Family::dialog};
  return role;
}

}  // namespace

std::string without_marks(std::string text) {
  boost::erase_all(text, kEmbedded);
  // Firefox follows each character outside the basic plane with this, to keep its offsets in step.
  boost::erase_all(text, "\uFEFF");
  return text;
}

bool is_editable(const Node& node) {
  const Family family = node.family();
  const bool takes_text = family == Family::field || family == Family::password || family == Family::number ||
                          node.role == RoleId::paragraph || (node.role == RoleId::section && node.in_page);
  // Qt does not say it of a spin button.
  const bool is_qt_spin = node.toolkit == Toolkit::qt && role_of(node.role).name == "spin button";
  return takes_text && (node.has(State::editable) || is_qt_spin) && !node.has(State::read_only);
}

bool is_popup(const Node& node) {
  if (node.parent == nullptr) return false;
  if (node.toolkit == Toolkit::gtk4)
    return node.role == RoleId::menu || node.floats ||
           (node.name.starts_with("Gtk") && node.name.ends_with("Popover"));
  return node.family() == Family::dialog || node.role == RoleId::popup_menu || node.has(State::modal) ||
         (node.family() == Family::list && node.parent->family() == Family::combo);
}

bool goes_by_description(const Node& node) {
  constexpr std::array kControls{Family::button,   Family::toggle, Family::field,
                                 Family::password, Family::number, Family::combo,
                                 Family::item,     Family::tab,    Family::image};
  // A tool bar of GTK 3 has the tool tips on wrappers of its own.
  const bool is_tool = node.parent != nullptr && node.parent->role == RoleId::tool_bar;
  return !is_browser(node.toolkit) && real_name(node).empty() && node.role != RoleId::paragraph &&
         (is_tool || std::ranges::count(kControls, node.family()) > 0);
}

std::string_view real_name(const Node& node) {
  const std::string_view name = node.name;
  if (node.toolkit != Toolkit::gtk4) return name;
  // A control's own label, with the mark of its mnemonic, and the one that is for it are both said.
  const std::size_t half = name.size() / 2;
  if (node.role != RoleId::label && half > 0 && name[half] == ' ') {
    const std::string own(name.substr(0, half));
    const std::string_view other = name.substr(half + 1);
    if (own == other || boost::erase_first_copy(own, "_") == other) return other;
  }
  // Every tab and page of a notebook has the same name.
  if (name == "Tab" || name == "Tab list") return node.role == RoleId::label ? name : "";
  const auto is_upper = [](unsigned char letter) { return std::isupper(letter) != 0; };
  const bool is_camel_case =
      std::ranges::count_if(name, is_upper) > 1 && !is_upper(name[1]) &&
      std::ranges::all_of(name, [](unsigned char letter) { return std::isalpha(letter) != 0; });
  const bool is_class = name.starts_with("Gtk") || name.starts_with("Adw")
                            ? node.role != RoleId::label || name == "GtkLabel"
                            : node.family() == Family::wrapper || node.family() == Family::cell ||
                                  node.family() == Family::item || node.role == RoleId::tool_bar;
  return is_camel_case && is_class ? "" : name;
}

std::optional<Element> to_element(const Node& node) {
  if (!node.is_read) return std::nullopt;
  Element element{.ref = node.ref.empty() ? node.object.owner + node.object.path : node.ref,
                  .role = role_for(node)};
  set_states(element, node);
  if (element.is(Family::terminal)) {
    element.full_length = 0;
    element.editable = false;
    element.focused = holds_focus(node);
    return element;
  }
  set_words(element, node);
  for (const Node* child : node.children) {
    if (node.toolkit == Toolkit::chromium && is_plain_text(*child)) continue;
    if (std::optional<Element> below = to_element(*child)) element.children.push_back(std::move(*below));
  }

  if (node.toolkit == Toolkit::gtk4 && element.is(Family::tab) && element.name.empty()) {
    const Element* label = element.find([](const Element& below) { return below.is(Family::label); });
    element.name = label != nullptr ? label->name : "";
  }
  if (!speaks_for_itself(element)) element.name = trim(node.description);
  if (node.toolkit == Toolkit::gtk4) unwrap_menu_button(element);
  if (is_only_drawn(node, element)) element.role = role_of(RoleId::canvas);
  const bool shows_any = std::ranges::any_of(element.children, &Element::showing);
  // A grid's row is no object of its own, and is what its cells are.
  if (node.role == RoleId::table_row && !node.ref.empty()) {
    if (element.children.empty()) return std::nullopt;
    element.showing = shows_any;
  }
  element.overlay = element.showing && shows_any && (element.is(Family::menu) || is_popup(node));
  const bool only_holds = element.is(Family::wrapper) || element.is(Family::dialog) ||
                          element.is(Family::menu) ||
                          (element.is(Family::other) && element.role.name != "canvas");
  if (only_holds && element.name.empty() && element.children.empty()) return std::nullopt;
  return element;
}

}  // namespace deskgate::platform::atspi
