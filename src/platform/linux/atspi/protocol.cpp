#include "platform/linux/atspi/protocol.h"

#include <unordered_map>

namespace deskgate::platform::atspi {

// By AT-SPI's numbers. Every role that is not here only holds others.
apps::Role role_of(RoleId id) {
  using enum apps::Family;
  static const std::unordered_map<std::uint32_t, apps::Role> kRoles{
      {1, {"accelerator label", ornament}},
      {2, {"alert", other}},
      {3, {"animation", image}},
      {4, {"arrow", ornament}},
      {5, {"calendar", other}},
      {6, {"canvas", other}},
      {7, {"check box", toggle}},
      {8, {"check menu item", menu_item}},
      {9, {"color chooser", dialog}},
      {10, {"column header", button}},
      {11, {"combo box", combo}},
      {12, {"date", date}},
      {13, {"desktop icon", item}},
      {15, {"dial", number}},
      {16, {"dialog", dialog}},
      {18, {"canvas", other}},
      {19, {"file chooser", dialog}},
      {22, {"font chooser", dialog}},
      {26, {"image", image}},
      {27, {"image", image}},
      {29, {"label", label}},
      {31, {"list", list}},
      {32, {"list item", item}},
      {33, {"menu", menu}},
      {34, {"menu bar", other}},
      {35, {"menu item", menu_item}},
      {37, {"tab", tab}},
      {38, {"tab list", list}},
      {40, {"password", password}},
      {41, {"menu", menu}},
      {42, {"progress bar", progress}},
      {43, {"button", button}},
      {44, {"radio button", toggle}},
      {45, {"radio menu item", menu_item}},
      {46, {"pane", wrapper}},
      {47, {"row header", cell}},
      {48, {"scroll bar", ornament}},
      {50, {"separator", ornament}},
      {51, {"slider", number}},
      {52, {"spin button", number}},
      {54, {"status bar", other}},
      {55, {"table", list}},
      {56, {"cell", cell}},
      {57, {"column header", button}},
      {58, {"row header", cell}},
      {59, {"tearoff menu item", ornament}},
      {60, {"terminal", terminal}},
      {61, {"text", field}},
      {62, {"toggle button", toggle}},
      {63, {"tool bar", other}},
      {64, {"tool tip", ornament}},
      {65, {"tree", list}},
      {66, {"tree table", list}},
      {73, {"paragraph", label}},
      {74, {"ruler", ornament}},
      {77, {"text", field}},
      {79, {"text", field}},
      {80, {"chart", other}},
      {81, {"caption", label}},
      {82, {"document", document}},
      {83, {"heading", label}},
      {84, {"page", field}},
      {86, {"redundant object", ornament}},
      {88, {"link", link}},
      {90, {"row", item}},
      {91, {"tree item", item}},
      {92, {"document", document}},
      {93, {"document", document}},
      {94, {"document", document}},
      {95, {"document", document}},
      {96, {"document", document}},
      {98, {"list box", list}},
      {100, {"image map", image}},
      {101, {"notification", other}},
      {102, {"info bar", other}},
      {103, {"level bar", progress}},
      {106, {"audio", other}},
      {107, {"video", other}},
      {113, {"math", other}},
      {114, {"rating", number}},
      {115, {"timer", label}},
      {116, {"label", label}},
      {119, {"label", label}},
      {120, {"label", label}},
      {122, {"term", label}},
      {123, {"label", label}},
      {125, {"deletion", label}},
      {126, {"insertion", label}},
      {127, {"label", label}},
      {129, {"button", button}},
      {130, {"switch", toggle}},
  };
  const auto known = kRoles.find(static_cast<std::uint32_t>(id));
  return known == kRoles.end() ? apps::Role{"group", wrapper} : known->second;
}

bool lists(Message& reply, std::string_view interface) {
  if (!reply.enter()) return false;
  bool is_listed = false;
  for (std::string_view name = reply.text(); !name.empty(); name = reply.text())
    is_listed |= name == interface;
  reply.leave();
  return is_listed;
}

std::string attribute_in(Message& reply, std::string_view name) {
  for (reply.enter(); reply.enter(); reply.leave()) {
    if (reply.text() == name) return std::string(reply.text());
  }
  return "";
}

}  // namespace deskgate::platform::atspi
