#include "platform/linux/x11/clipboard.h"

namespace deskgate::platform::x11 {

bool Clipboard::holds_secret() {
  const auto shared = display_.connection();
  const xcb_atom_t clipboard = shared->atom("CLIPBOARD");
  const auto owner = shared->get(xcb_get_selection_owner_reply, xcb_get_selection_owner(*shared, clipboard));
  if (!owner || owner->owner == XCB_NONE) return false;

  const Connection x;
  const xcb_atom_t formats = shared->atom("TARGETS");
  xcb_convert_selection(x, x.hidden_window(), clipboard, formats, formats, XCB_CURRENT_TIME);
  // An owner that does not answer gives nothing to a paste either.
  return x.wait_for(
             1s, [](const xcb_generic_event_t& event) { return type_of(event) == XCB_SELECTION_NOTIFY; }) &&
         x.property(x.ask_property(x.hidden_window(), "TARGETS"))
             .has(shared->atom("x-kde-passwordManagerHint"));
}

}  // namespace deskgate::platform::x11
