// Changing a tree, where its toolkit does just what the user's own click or keys would.
#include <algorithm>
#include <set>
#include <thread>

#include "base/text.h"
#include "base/utf8.h"
#include "platform/linux/atspi/tree.h"

namespace deskgate::platform::atspi {
namespace {

using apps::Element;
using apps::Family;

bool can_click(const Link& link, const Element& element) {
  static const std::set kClickable{Family::button,    Family::link, Family::toggle, Family::menu,
                                   Family::menu_item, Family::tab,  Family::combo};
  // Qt would run the item and leave its menu open.
  if (link.toolkit() == Toolkit::qt && element.is(Family::menu_item) && element.showing &&
      element.parent->is(Family::menu))
    return false;
  // With no connection to spare, a dialog would cut GTK 3 off from the bus until it closed.
  if (link.toolkit() == Toolkit::gtk3 && !link.is_direct() && !element.is(Family::toggle)) return false;
  return kClickable.contains(element.role.family);
}

// Qt's Toggle changes the state with no `clicked`, which is what apps listen for.
bool is_click(Toolkit toolkit, std::string_view action) {
  static const std::set<std::string_view> kClicks{"click",  "press",  "jump", "check",    "uncheck",
                                                  "select", "switch", "open", "showmenu", "toggle"};
  return kClicks.contains(fold(action)) && !(toolkit == Toolkit::qt && action == "Toggle");
}

// GTK 4 and Qt show a button pressed for a while before they click it.
Duration press_time(Toolkit toolkit, const Element& element, std::string_view action) {
  if (!element.is(Family::button) && !element.is(Family::toggle)) return 0ms;
  return toolkit == Toolkit::gtk4 && action == "click" ? 250ms : toolkit == Toolkit::qt ? 100ms : 0ms;
}

// Qt cuts or pads a text to this many UTF-16 units. The others count bytes.
int length_for(Toolkit toolkit, const std::string& text) {
  if (toolkit != Toolkit::qt) return static_cast<int>(text.size());
  const std::u32string points = utf8::decode(text);
  return static_cast<int>(std::ssize(points) +
                          std::ranges::count_if(points, [](char32_t point) { return point > 0xFFFF; }));
}

}  // namespace

bool Tree::activate(const Element& element) {
  Duration wait = 0ms;
  {
    const Turn link(*this);
    const Object object = object_of(*link, element);
    if (!can_click(*link, element) || !implements(*link, object, kAction)) return false;
    const std::string action(link->call(object, kGetActionName, 0).text());
    if (!is_click(link->toolkit(), action) || !link->start_action(object, 0)) return false;
    wait = press_time(link->toolkit(), element, action);
  }
  std::this_thread::sleep_for(wait);
  return true;
}

bool Tree::choose(const Element& holder, const Element& choice) {
  const Turn link(*this);
  const Object object = object_of(*link, choice);
  if (link->is_browser())
    return link->call(object, kGetActionName, 0).text() == "select" && link->start_action(object, 0);
  // A grid's children are not numbered as its selection is, and GTK 4 wraps a combo box's.
  const Object list = object_of(*link, holder);
  const bool is_in_order = !holder.scrolls && !choice.is(Family::cell) &&
                           (link->toolkit() != Toolkit::gtk4 || choice.parent == &holder);
  if (!is_in_order || !implements(*link, list, kSelection)) return false;
  const int index = link->call(object, kGetIndexInParent).integer();
  return index >= 0 && link->call(list, {kSelection, "SelectChild", "i"}, index).flag();
}

bool Tree::focus(const Element& element) {
  const Turn link(*this);
  return link->call(object_of(*link, element), {kComponent, "GrabFocus"}).flag();
}

bool Tree::scroll_into_view(const Element& element) {
  constexpr std::uint32_t kAnywhere = 6;
  const Turn link(*this);
  // GTK 3 cannot scroll to anything, but a cell that gets the focus comes into view.
  if (link->toolkit() == Toolkit::gtk3 && element.is(Family::cell))
    return link->call(object_of(*link, element), {kComponent, "GrabFocus"}).flag();
  return link->call(object_of(*link, element), {kComponent, "ScrollTo", "u"}, kAnywhere).flag();
}

bool Tree::set_number(const Element& element, double number) {
  const Turn link(*this);
  // Browsers take a typed number for the user's, and one that is set for the page's own.
  if (link->is_browser() && element.editable) return false;
  return link
      ->call(object_of(*link, element), {"org.freedesktop.DBus.Properties", "Set", "ssv"},
             kCurrentValue.interface, kCurrentValue.name, "d", number)
      .ok();
}

bool Tree::set_text(const Element& field, const std::string& text) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  return implements(*link, object, kEditableText) &&
         link->call(object, {kEditableText, "SetTextContents", "s"}, text.c_str()).flag();
}

bool Tree::insert_text(const Element& field, const apps::FieldText& before, const std::string& text) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  if (!implements(*link, object, kEditableText)) return false;
  const int length_before = link->get(object, kCharacterCount).integer();
  if (before.selection_end > before.selection_start)
    link->call(object, {kEditableText, "DeleteText", "ii"}, before.selection_start, before.selection_end);
  link->call(object, {kEditableText, "InsertText", "isi"}, before.selection_start, text.c_str(),
             length_for(link->toolkit(), text));
  // Not every toolkit moves the caret along. Its own count says how far, in its own units.
  const int growth = link->get(object, kCharacterCount).integer() - length_before;
  if (!link->is_browser()) link->call(object, {kText, "SetCaretOffset", "i"}, before.selection_end + growth);
  return true;
}

void Tree::restore_selection(const Element& field, const apps::FieldText& before) {
  if (before.text.empty()) return;
  const Turn link(*this);
  const Object object = object_of(*link, field);
  link->call(object, {kText, "SetCaretOffset", "i"}, before.selection_end);
  if (before.selection_start != before.selection_end)
    link->call(object, {kText, "AddSelection", "ii"}, before.selection_start, before.selection_end);
}

}  // namespace deskgate::platform::atspi
