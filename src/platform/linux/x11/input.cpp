#include "platform/linux/x11/input.h"

#include <xcb/sync.h>
#include <xcb/xinput.h>
#include <xcb/xtest.h>

#include <algorithm>
#include <set>
#include <thread>

#include "base/failure.h"
#include "platform/linux/x11/keyboard.h"

namespace deskgate::platform::x11 {
namespace {

struct Devices {
  int core_keyboard = 0;
  int xtest_keyboard = 0;
  // The user's own.
  std::set<int> physical;
};

Devices devices_of(const Connection& x) {
  xcb_discard_reply(x, xcb_input_xi_query_version(x, 2, 2).sequence);
  const auto reply =
      x.get(xcb_input_xi_query_device_reply, xcb_input_xi_query_device(x, XCB_INPUT_DEVICE_ALL));
  if (!reply)
    fail(Code::unsupported,
         "The display lacks XInput 2, so the user's input cannot be told from an agent's.");
  Devices devices;
  for (auto info = xcb_input_xi_query_device_infos_iterator(reply.get()); info.rem > 0;
       xcb_input_xi_device_info_next(&info)) {
    const std::string_view name(xcb_input_xi_device_info_name(info.data), info.data->name_len);
    const bool is_attached = info.data->type == XCB_INPUT_DEVICE_TYPE_SLAVE_POINTER ||
                             info.data->type == XCB_INPUT_DEVICE_TYPE_SLAVE_KEYBOARD;
    if (name == "Virtual core XTEST keyboard") {
      devices.xtest_keyboard = info.data->deviceid;
      devices.core_keyboard = info.data->attachment;
    } else if (is_attached && name.find("XTEST") == std::string_view::npos) {
      devices.physical.insert(info.data->deviceid);
    }
  }
  return devices;
}

// The server keeps an idle time for each device, so nothing has to listen to the user's input.
std::vector<xcb_sync_counter_t> idle_counters(const Connection& x, const std::set<int>& devices) {
  // xcb's own accessors take a counter's header for 16 bytes.
  constexpr std::size_t kHeader = 14;
  const auto reply = x.get(xcb_sync_list_system_counters_reply, xcb_sync_list_system_counters(x));
  if (!reply)
    fail(Code::unsupported,
         "The display lacks the SYNC extension, so it cannot tell when the user is typing.");
  std::vector<xcb_sync_counter_t> counters;
  const char* at = reinterpret_cast<const char*>(reply.get() + 1);
  for (std::uint32_t left = reply->counters_len; left > 0; --left) {
    const auto* counter = reinterpret_cast<const xcb_sync_systemcounter_t*>(at);
    const std::string_view name(at + kHeader, counter->name_len);
    if (std::ranges::any_of(devices,
                            [&](int device) { return name == fmt::format("DEVICEIDLETIME {}", device); }))
      counters.push_back(counter->counter);
    at += (kHeader + counter->name_len + 3) / 4 * 4;
  }
  return counters;
}

// Window managers claim their shortcuts with grabs, in the core protocol or in XInput 2. A grab of our own
// fails where there is one.
bool is_claimed(const Connection& x, int keyboard, xcb_keycode_t code, std::uint32_t modifiers) {
  const auto core =
      xcb_grab_key_checked(x, 0, x.root(), modifiers, code, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC);
  xcb_ungrab_key(x, code, x.root(), modifiers);
  const std::uint32_t events = XCB_INPUT_XI_EVENT_MASK_KEY_PRESS;
  const auto extended = xcb_input_xi_passive_grab_device(
      x, XCB_CURRENT_TIME, x.root(), XCB_NONE, code, keyboard, 1, 1, XCB_INPUT_GRAB_TYPE_KEYCODE,
      XCB_INPUT_GRAB_MODE_22_ASYNC, XCB_INPUT_GRAB_MODE_22_ASYNC, 0, &events, &modifiers);
  xcb_input_xi_passive_ungrab_device(x, x.root(), code, keyboard, 1, XCB_INPUT_GRAB_TYPE_KEYCODE, &modifiers);
  const auto refused = x.get(xcb_input_xi_passive_grab_device_reply, extended);
  return !x.succeeded(core) || (refused && refused->num_modifiers > 0);
}

}  // namespace

// A grab on a window that is not shown never succeeds, but fails for another reason if someone holds one.
bool Input::grabbed(apps::Device device) {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  constexpr std::uint8_t kAsync = XCB_GRAB_MODE_ASYNC;
  const auto is_taken = [](const auto& reply) {
    return !reply || reply->status != XCB_GRAB_STATUS_NOT_VIEWABLE;
  };
  if (device == apps::Device::keyboard) {
    return is_taken(x.get(xcb_grab_keyboard_reply,
                          xcb_grab_keyboard(x, 0, x.hidden_window(), XCB_CURRENT_TIME, kAsync, kAsync)));
  }
  return is_taken(x.get(xcb_grab_pointer_reply, xcb_grab_pointer(x, 0, x.hidden_window(), 0, kAsync, kAsync,
                                                                 XCB_NONE, XCB_NONE, XCB_CURRENT_TIME)));
}

bool Input::has_global_shortcut(std::span<const apps::Chord> chords) {
  const auto x = display_.connection();
  const Devices devices = devices_of(*x);
  const Keyboard keyboard(x, devices.xtest_keyboard);
  return std::ranges::any_of(chords, [&](const apps::Chord& chord) {
    const auto key = keyboard.key_for(chord);
    const apps::Modifiers& held = chord.modifiers;
    return key && is_claimed(*x, devices.core_keyboard, key->code,
                             (held.ctrl ? XCB_MOD_MASK_CONTROL : 0) | (held.alt ? XCB_MOD_MASK_1 : 0) |
                                 (held.shift || key->shift ? XCB_MOD_MASK_SHIFT : 0));
  });
}

Duration Input::user_idle() {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  xcb_discard_reply(x, xcb_sync_initialize(x, 3, 1).sequence);
  std::vector<xcb_sync_query_counter_cookie_t> asked;
  for (const xcb_sync_counter_t counter : idle_counters(x, devices_of(x).physical))
    asked.push_back(xcb_sync_query_counter(x, counter));
  const auto pointer = x.get(xcb_query_pointer_reply, xcb_query_pointer(x, x.root()));
  const auto keys = x.get(xcb_query_keymap_reply, xcb_query_keymap(x));
  Duration idle = Duration::max();
  for (const auto cookie : asked) {
    if (const auto reply = x.get(xcb_sync_query_counter_reply, cookie))
      idle = std::min<Duration>(idle, std::chrono::milliseconds(reply->counter_value.lo));
  }
  constexpr unsigned kButtons = XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3;
  const bool holds = (pointer && (pointer->mask & kButtons) != 0) ||
                     (keys && std::ranges::any_of(keys->keys, [](std::uint8_t bits) { return bits != 0; }));
  return holds ? Duration::zero() : idle;
}

apps::Point Input::pointer() {
  const auto x = display_.connection();
  const auto reply = x->get(xcb_query_pointer_reply, xcb_query_pointer(*x, x->root()));
  return reply ? apps::Point{reply->root_x, reply->root_y} : apps::Point{};
}

void Input::move(apps::Point point) {
  const auto x = display_.connection();
  xcb_test_fake_input(*x, XCB_MOTION_NOTIFY, 0, XCB_CURRENT_TIME, x->root(),
                      static_cast<std::int16_t>(point.x), static_cast<std::int16_t>(point.y), 0);
  x->round_trip();
}

// X numbers the buttons from 1, in the order of apps::Button. The user may have swapped them.
void Input::button(apps::Button button, bool down) {
  const auto x = display_.connection();
  const auto reply = x->get(xcb_get_pointer_mapping_reply, xcb_get_pointer_mapping(*x));
  if (!reply) fail(Code::no_display, "The display did not tell the pointer's buttons.");
  const std::span meanings(xcb_get_pointer_mapping_map(reply.get()), reply->map_len);
  const auto number = std::ranges::find(meanings, static_cast<int>(button) + 1) - meanings.begin() + 1;
  xcb_test_fake_input(*x, down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, number, XCB_CURRENT_TIME, XCB_NONE, 0,
                      0, 0);
  xcb_flush(*x);
  // Chromium takes two presses in the same millisecond for one.
  if (!down && button <= apps::Button::right) std::this_thread::sleep_for(2ms);
}

std::unique_ptr<apps::Keyboard> Input::keyboard() {
  const auto x = display_.connection();
  return std::make_unique<Keyboard>(x, devices_of(*x).xtest_keyboard);
}

}  // namespace deskgate::platform::x11
