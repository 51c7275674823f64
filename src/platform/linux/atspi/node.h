// One object as AT-SPI tells it, while a read is under way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/linux/atspi/link.h"

namespace deskgate::platform::atspi {

struct Node {
  Object object;
  Toolkit toolkit = Toolkit::other;
  // For what has no lasting object of its own, and goes by its place in a grid.
  std::string ref;
  Node* parent = nullptr;
  std::vector<Node*> children;
  int depth = 0;

  RoleId role = RoleId::invalid;
  States states;
  std::string name;
  std::string description;
  // The name of the label that is for it.
  std::string label;
  int child_count = -1;
  std::string text;
  std::size_t excerpt_start = 0;
  std::size_t full_length = 0;

  // False for what was passed over.
  bool is_read = false;
  bool showing = true;
  bool in_page = false;
  bool in_row = false;
  bool in_menu = false;
  // How many levels further down to look for a popover, though this is out of view.
  int peek = 0;
  bool is_sheet = false;
  // In GTK 4, it has said that it lies in the layer of popups.
  bool floats = false;
  // Of a page's element, once it has been asked.
  std::optional<bool> is_terminal;
  // In GTK 4, what a scrolled window above shows.
  std::optional<apps::Rect> clip;

  apps::Family family() const { return role_of(role).family; }
  bool has(State state) const { return states.has(state); }
};

// The node and all below it in no toolkit's terms. Nothing if it says nothing.
std::optional<apps::Element> to_element(const Node& node);

// Whether the node is a menu, popover or the like, going by its own facts alone.
bool is_popup(const Node& node);
// A browser's text, less the characters that are not part of it.
std::string without_marks(std::string text);
bool is_editable(const Node& node);
// Whether its description, which is its tool tip as a rule, is to stand in for a name that it lacks.
bool goes_by_description(const Node& node);
// GTK 4 names what has no name after its class.
std::string_view real_name(const Node& node);

}  // namespace deskgate::platform::atspi
