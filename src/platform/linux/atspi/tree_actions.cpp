// Changing a tree, where its toolkit does just what the user's own click or keys would.
#include <algorithm>
#include <cmath>
#include <set>
#include <thread>

#include "base/text.h"
#include "platform/linux/atspi/tree.h"
#include "tools/apps/numbers.h"

namespace deskgate::platform::atspi {
namespace {

using apps::Element;
using apps::Family;

constexpr Method kDoAction{kAction, "DoAction", "i"};
constexpr Method kSetCaretOffset{kText, "SetCaretOffset", "i"};
constexpr Method kGrabFocus{kComponent, "GrabFocus"};

bool can_click(const Link& link, const Element& element) {
  static const std::set kClickable{Family::button,    Family::link, Family::toggle, Family::menu,
                                   Family::menu_item, Family::tab,  Family::combo};
  // Qt would run the item and leave its menu open.
  if (link.toolkit() == Toolkit::qt && element.is(Family::menu_item) && element.showing &&
      element.parent->is(Family::menu))
    return false;
  return kClickable.contains(element.role.family);
}

// Qt's Toggle changes the state with no `clicked`, which is what apps listen for.
bool is_click(Toolkit toolkit, std::string_view action) {
  static const std::set<std::string_view> kClicks{"click",  "press",  "jump", "check",    "uncheck",
                                                  "select", "switch", "open", "showmenu", "toggle"};
  return kClicks.contains(fold(action)) && (toolkit != Toolkit::qt || action != "Toggle");
}

// In newer GTK 4, a tree's row is one button, of which only the arrow takes a click. Negative elsewhere.
int expanding_action(Link& link, const Object& object, const Element& element) {
  if (link.toolkit() != Toolkit::gtk4 || element.within(Family::item) == nullptr) return -1;
  Message actions = link.call(object, {kAction, "GetActions"});
  int index = 0;
  for (actions.enter(); actions.enter(); actions.leave(), ++index) {
    if (actions.text() == "listitem.toggle-expand") return index;
  }
  return -1;
}

// GTK 4 shows a button pressed for a while before it clicks it. So does Qt, but for a tool button.
Duration press_time(Link& link, const Object& object, const Element& element, std::string_view action) {
  if (!element.is(Family::button) && !element.is(Family::toggle)) return 0ms;
  if (link.toolkit() == Toolkit::gtk4 && action == "click") return 250ms;
  return link.toolkit() == Toolkit::qt && States{link.call(object, kGetState).bits()}.has(State::pressed)
             ? 100ms
             : 0ms;
}

// Qt cuts or pads a text to this length. The others count bytes.
int length_for(const Link& link, const std::string& text) {
  return link.toolkit() == Toolkit::qt ? length_in(Toolkit::qt, text) : static_cast<int>(text.size());
}

// Firefox says yes and does nothing, and pages listen for keys anyway. GTK 3 declines what it cannot do.
bool takes_text(Link& link, const Object& object) {
  const Toolkit toolkit = link.toolkit_of(object);
  return toolkit == Toolkit::gtk3 || (!is_browser(toolkit) && implements(link, object, kEditableText));
}

}  // namespace

bool Tree::activate(const Element& element) {
  Duration wait = 0ms;
  {
    const Turn link(*this);
    const Object object = object_of(*link, element);
    if (!can_click(*link, element) || !implements(*link, object, kAction)) return false;
    const std::string action(link->call(object, kGetActionName, 0).text());
    const int index = is_click(link->toolkit(), action) ? 0 : expanding_action(*link, object, element);
    if (index < 0 || !link->change(object, kDoAction, index)) return false;
    wait = press_time(*link, object, element, action);
  }
  std::this_thread::sleep_for(wait);
  return true;
}

bool Tree::choose(const Element& holder, const Element& choice) {
  const Turn link(*this);
  const Object object = object_of(*link, choice);
  // Firefox says yes to this too, and does nothing while the list is closed.
  if (link->toolkit() == Toolkit::gecko && holder.is(Family::combo)) return false;
  if (is_browser(link->toolkit_of(object)))
    return link->call(object, kGetActionName, 0).text() == "select" && link->change(object, kDoAction, 0);
  // A grid's children are not numbered as its selection is, and GTK 4 wraps a combo box's.
  const Object list = object_of(*link, holder);
  const bool is_in_order = !holder.scrolls && !choice.is(Family::cell) &&
                           (link->toolkit() != Toolkit::gtk4 || choice.parent == &holder);
  if (!is_in_order || !implements(*link, list, kSelection)) return false;
  const int index = link->call(object, kGetIndexInParent).integer();
  return index >= 0 && link->change(list, {kSelection, "SelectChild", "i"}, index);
}

bool Tree::focus(const Element& element) {
  const Turn link(*this);
  return link->change(object_of(*link, element), kGrabFocus);
}

bool Tree::scroll_into_view(const Element& element) {
  constexpr std::uint32_t kAnywhere = 6;
  const Turn link(*this);
  // GTK 3 cannot scroll to anything, but a cell that gets the focus comes into view.
  if (link->toolkit() == Toolkit::gtk3 && element.is(Family::cell))
    return link->change(object_of(*link, element), kGrabFocus);
  return link->change(object_of(*link, element), {kComponent, "ScrollTo", "u"}, kAnywhere);
}

bool Tree::set_number(const Element& element, double number) {
  const Turn link(*this);
  // Browsers take a typed number for the user's, and one that is set for the page's own.
  const Object object = object_of(*link, element);
  if (is_browser(link->toolkit_of(object)) && element.editable) return false;
  // A spin button may keep another number than it shows, such as the logarithm of a zoom factor.
  const std::optional<double> shown = apps::number_shown_in(element.value);
  if (element.editable && (!shown || std::abs(link->get(object, kCurrentValue).real() - *shown) > 0.5))
    return false;
  return link->change(object, {"org.freedesktop.DBus.Properties", "Set", "ssv"}, kCurrentValue.interface,
                      kCurrentValue.name, "d", number);
}

bool Tree::set_text(const Element& field, const std::string& text) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  if (!takes_text(*link, object) ||
      !link->change(object, {kEditableText, "SetTextContents", "s"}, text.c_str()))
    return false;
  // This goes out with the reading back.
  link->send(
      object, kSetCaretOffset, [](Message&) {}, length_in(link->toolkit(), text));
  return true;
}

bool Tree::insert_text(const Element& field, const apps::FieldText& before, const std::string& text) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  if (!takes_text(*link, object)) return false;
  const int length_before = link->get(object, kCharacterCount).integer();
  const bool replaces = before.selection_end > before.selection_start;
  if (replaces && !link->change(object, {kEditableText, "DeleteText", "ii"}, before.selection_start,
                                before.selection_end))
    return false;
  if (!link->change(object, {kEditableText, "InsertText", "isi"}, before.selection_start, text.c_str(),
                    length_for(*link, text)))
    return replaces;
  // Not every toolkit moves the caret along. Its own count says how far, in its own units.
  const int growth = link->get(object, kCharacterCount).integer() - length_before;
  link->change(object, kSetCaretOffset, before.selection_end + growth);
  return true;
}

void Tree::restore_selection(const Element& field, const apps::FieldText& before) {
  if (before.text.empty()) return;
  const Turn link(*this);
  const Object object = object_of(*link, field);
  link->change(object, kSetCaretOffset, before.selection_end);
  if (before.selection_start != before.selection_end)
    link->change(object, {kText, "AddSelection", "ii"}, before.selection_start, before.selection_end);
}

}  // namespace deskgate::platform::atspi
