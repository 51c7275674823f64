// The parts of AT-SPI 2 that are used.
#pragma once

#include <cstdint>

#include "platform/linux/atspi/bus.h"
#include "tools/apps/element.h"

namespace deskgate::platform::atspi {

inline constexpr const char* kRootPath = "/org/a11y/atspi/accessible/root";
inline constexpr const char* kCachePath = "/org/a11y/atspi/cache";

inline constexpr const char* kAccessible = "org.a11y.atspi.Accessible";
inline constexpr const char* kAction = "org.a11y.atspi.Action";
inline constexpr const char* kApplication = "org.a11y.atspi.Application";
inline constexpr const char* kComponent = "org.a11y.atspi.Component";
inline constexpr const char* kEditableText = "org.a11y.atspi.EditableText";
inline constexpr const char* kSelection = "org.a11y.atspi.Selection";
inline constexpr const char* kTable = "org.a11y.atspi.Table";
inline constexpr const char* kText = "org.a11y.atspi.Text";
inline constexpr const char* kValue = "org.a11y.atspi.Value";

// Properties are fetched one by one, since GetAll crashes some Qt 5 apps.
inline constexpr Property kName{kAccessible, "Name"};
inline constexpr Property kDescription{kAccessible, "Description"};
inline constexpr Property kChildCount{kAccessible, "ChildCount"};
inline constexpr Property kCharacterCount{kText, "CharacterCount"};
inline constexpr Property kCaretOffset{kText, "CaretOffset"};
inline constexpr Property kCurrentValue{kValue, "CurrentValue"};

inline constexpr Method kGetState{kAccessible, "GetState"};
inline constexpr Method kGetRole{kAccessible, "GetRole"};
inline constexpr Method kGetChildren{kAccessible, "GetChildren"};
inline constexpr Method kGetChildAtIndex{kAccessible, "GetChildAtIndex", "i"};
inline constexpr Method kGetIndexInParent{kAccessible, "GetIndexInParent"};
inline constexpr Method kGetInterfaces{kAccessible, "GetInterfaces"};
inline constexpr Method kGetAttributes{kAccessible, "GetAttributes"};
inline constexpr Method kGetRelationSet{kAccessible, "GetRelationSet"};
inline constexpr Method kGetActionName{kAction, "GetName", "i"};
inline constexpr Method kGetExtents{kComponent, "GetExtents", "u"};
inline constexpr Method kGetAccessibleAtPoint{kComponent, "GetAccessibleAtPoint", "iiu"};
inline constexpr Method kGetSelectedChild{kSelection, "GetSelectedChild", "i"};
inline constexpr Method kGetAccessibleAt{kTable, "GetAccessibleAt", "ii"};
inline constexpr Method kGetText{kText, "GetText", "ii"};

enum class State : unsigned {
  active = 1,
  busy = 3,
  checked = 4,
  defunct = 6,
  editable = 7,
  enabled = 8,
  expandable = 9,
  expanded = 10,
  focusable = 11,
  focused = 12,
  modal = 16,
  multi_line = 17,
  pressed = 20,
  selected = 23,
  sensitive = 24,
  showing = 25,
  visible = 30,
  manages_descendants = 31,
  indeterminate = 32,
  checkable = 41,
  read_only = 43,
};

struct States {
  std::uint64_t bits = 0;

  static std::uint64_t bit(State state) { return std::uint64_t{1} << static_cast<unsigned>(state); }
  bool has(State state) const { return (bits & bit(state)) != 0; }
  void set(State state, bool holds) { bits = holds ? bits | bit(state) : bits & ~bit(state); }
};

// Those that the code names. `role_of` knows them all.
enum class RoleId : std::uint32_t {
  invalid = 0,
  alert = 2,
  canvas = 6,
  directory_pane = 17,
  filler = 20,
  frame = 23,
  label = 29,
  menu = 33,
  menu_bar = 34,
  panel = 39,
  popup_menu = 41,
  button = 43,
  root_pane = 46,
  scroll_pane = 49,
  table = 55,
  table_cell = 56,
  terminal = 60,
  text = 61,
  toggle_button = 62,
  tool_bar = 63,
  viewport = 68,
  window = 69,
  paragraph = 73,
  entry = 79,
  section = 85,
  table_row = 90,
  document_spreadsheet = 92,
  document_web = 95,
  static_text = 116,
};

apps::Role role_of(RoleId id);

// Whether a reply to GetInterfaces has that one.
bool lists(Message& reply, std::string_view interface);

// The value of one attribute in a reply to GetAttributes, or empty.
std::string attribute_in(Message& reply, std::string_view name);

}  // namespace deskgate::platform::atspi
