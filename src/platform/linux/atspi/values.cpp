#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "platform/linux/atspi/walk.h"

namespace deskgate::platform::atspi {
namespace {

using apps::Family;

// Characters of one text, on screen and in all.
constexpr int kLongestExcerpt = 3'000;
constexpr int kLongestText = 16'000'000;

void read_range(Link& link, Node& node, int start, int count, int length) {
  node.excerpt_start = static_cast<std::size_t>(start);
  node.full_length = count < length ? static_cast<std::size_t>(length) : 0;
  link.send(
      node.object, kGetText, [&](Message& reply) { node.text = reply.text(); }, start, start + count);
}

// From the first character in view, or else around the caret.
void read_excerpt(Link& link, Node& node, int length) {
  const auto from = [&link, &node, length](int start) {
    read_range(link, node, std::clamp(start, 0, length - 1),
               std::min(kLongestExcerpt, length - std::clamp(start, 0, length - 1)), length);
  };
  const auto from_caret = [&link, &node, from] {
    link.get(node.object, kCaretOffset,
             [from](Message& reply) { from(reply.integer() - kLongestExcerpt / 2); });
  };
  if (node.toolkit == Toolkit::gtk4) return from_caret();
  const auto on_place = [&link, &node, from, from_caret](Message& extents) {
    const apps::Rect place = extents.rect();
    const auto on_offset = [from, from_caret](Message& reply) {
      const int offset = reply.integer();
      reply.ok() && offset >= 0 ? from(offset) : from_caret();
    };
    link.send(node.object, {kText, "GetOffsetAtPoint", "iiu"}, on_offset, place.x + 2, place.y + 2,
              link.coordinates());
  };
  link.send(node.object, kGetExtents, on_place, link.coordinates());
}

void read_text(Walk& walk, Node& node) {
  Link& link = walk.link();
  if (node.family() == Family::number || (node.toolkit == Toolkit::gtk4 && !node.has(State::multi_line)))
    return read_whole_text(link, node.object, false, node.text);
  link.get(node.object, kCharacterCount, [&](Message& reply) {
    const int length = reply.integer();
    if (length <= 0) return;
    if (walk.reach() == apps::Reach::on_screen && length > kLongestExcerpt)
      return read_excerpt(link, node, length);
    read_range(link, node, 0, std::min(length, kLongestText), length);
  });
}

void read_number(Link& link, Node& node) {
  link.get(node.object, kCurrentValue, [&](Message& reply) {
    // Browsers keep a value in single precision.
    if (const double number = reply.real(); reply.ok() && std::isfinite(number))
      node.text = fmt::format("{:.{}g}", number, is_browser(node.toolkit) ? 7 : 12);
  });
}

void read_name_of(Link& link, const Object& object, std::string& name) {
  if (!object.null()) link.get(object, kName, [&](Message& reply) { name = reply.text(); });
}

void read_choice(Link& link, Node& node) {
  const auto on_choice = [&](Message& reply) { read_name_of(link, reply.object(), node.text); };
  if (node.toolkit == Toolkit::gtk3) link.send(node.object, kGetSelectedChild, on_choice, 0);
  if (!is_browser(node.toolkit)) return;
  if (node.has(State::editable))
    return link.send(
        node.object, kGetText, [&](Message& reply) { node.text = reply.text(); }, 0, -1);
  // A browser keeps the choices in a list of their own.
  if (node.child_count > 0)
    link.send(
        node.object, kGetChildAtIndex,
        [&, on_choice](Message& reply) { link.send(reply.object(), kGetSelectedChild, on_choice, 0); }, 0);
}

void read_label(Link& link, Node& node) {
  constexpr std::uint32_t kLabelledBy = 2;
  link.send(node.object, kGetRelationSet, [&](Message& reply) {
    for (reply.enter(); reply.enter(); reply.leave()) {
      if (reply.natural() != kLabelledBy) continue;
      if (const std::vector<Object> labels = reply.objects();
          !labels.empty() && link.may_follow(labels.front().owner)) {
        // The label of a GTK 4 menu item has text, but no name.
        node.toolkit == Toolkit::gtk4 ? read_whole_text(link, labels.front(), true, node.label)
                                      : read_name_of(link, labels.front(), node.label);
      }
    }
  });
}

// xterm.js, the terminal in editors and web pages, takes its keys through a hidden text area. That and the
// elements around it have classes that start with its name. WebKit tells no classes, only the area's name.
void look_for_terminal(Link& link, Node& node) {
  if (node.object.null() || !node.in_page || node.is_terminal.has_value()) return;
  node.is_terminal = false;
  link.send(node.object, kGetAttributes, [&](Message& reply) {
    node.is_terminal =
        attribute_in(reply, "class").find("xterm") != std::string::npos || node.name == "Terminal input";
    if (!*node.is_terminal) return;
    // Chromium leaves out the elements that hold the parts together.
    for (Node* sibling : node.parent->children) look_for_terminal(link, *sibling);
    look_for_terminal(link, *node.parent);
  });
}

// Its value may differ from its text, and is 0 while that is empty. Firefox never updates that of a date's
// part.
bool is_typed_number(const Node& node) {
  return is_editable(node) ||
         (node.in_page && node.toolkit == Toolkit::gecko && node.parent->family() == Family::date);
}

bool has_running_text(const Node& node) {
  const Family family = node.family();
  return node.in_page ? family == Family::wrapper || family == Family::label || family == Family::item ||
                            family == Family::cell || family == Family::document ||
                            family == Family::dialog || node.role == RoleId::alert
                      : node.role == RoleId::document_web;
}

}  // namespace

// Before GTK 4.20, GetText gives away the text of an entry that hides it, and such an entry looks like any
// other. Its paragraph comes from what is drawn.
void read_whole_text(Link& link, const Object& field, bool is_multi_line, std::string& text) {
  constexpr std::uint32_t kParagraph = 4;
  const auto keep = [&text](Message& reply) { text = reply.text(); };
  if (link.toolkit_of(field) == Toolkit::gtk4 && !is_multi_line)
    return link.send(field, {kText, "GetStringAtOffset", "iu"}, keep, 0, kParagraph);
  link.send(field, kGetText, keep, 0, -1);
}

void read_values(Walk& walk, Node& node) {
  Link& link = walk.link();
  const Toolkit toolkit = node.toolkit;
  const Family family = node.family();
  const bool is_unnamed = real_name(node).empty();

  if (family == Family::password) {
    link.get(node.object, kCharacterCount, [&](Message& reply) {
      node.full_length = static_cast<std::size_t>(std::max(0, reply.integer()));
    });
  } else if ((family == Family::number && !is_typed_number(node)) || family == Family::progress) {
    read_number(link, node);
  } else if (family == Family::combo) {
    read_choice(link, node);
  } else if (family == Family::field || family == Family::number || is_editable(node)) {
    read_text(walk, node);
    if (node.in_page && node.has(State::multi_line)) look_for_terminal(link, node);
  } else if ((toolkit == Toolkit::gecko || toolkit == Toolkit::webkit) && has_running_text(node)) {
    link.send(
        node.object, kGetText, [&](Message& reply) { node.text = reply.text(); }, 0, -1);
  } else if (family == Family::label && is_unnamed && toolkit == Toolkit::gtk3) {
    read_text(walk, node);
  } else if (node.role == RoleId::table_cell && is_unnamed && toolkit == Toolkit::gtk3) {
    const auto on_action = [&](Message& reply) {
      node.states.set(State::checkable, reply.text() == "toggle");
    };
    link.send(node.object, kGetActionName, on_action, 0);
  }
}

void read_borrowed_name(Link& link, Node& node, bool has_description) {
  const Toolkit toolkit = node.toolkit;
  const Family family = node.family();
  const bool is_unnamed = real_name(node).empty();
  // Browsers and GTK 4 put the label in the name themselves.
  const bool is_input = family == Family::field || family == Family::password || family == Family::number ||
                        family == Family::toggle;
  if (!is_browser(node.toolkit) && toolkit != Toolkit::gtk4 &&
      (family == Family::combo || (is_input && is_unnamed && node.role != RoleId::paragraph)))
    read_label(link, node);
  if (toolkit == Toolkit::gtk4 && family == Family::menu_item && is_unnamed) read_label(link, node);
  if (!has_description && goes_by_description(node))
    link.get(node.object, kDescription, [&](Message& reply) { node.description = reply.text(); });
}

}  // namespace deskgate::platform::atspi
