#include "platform/linux/wayland/sway/sway.h"

#include <unistd.h>
#include <wayland-protocols.h>

#include <algorithm>
#include <thread>

#include "base/failure.h"
#include "platform/linux/wayland/client/shared_file.h"
#include "platform/linux/wayland/sway/screen.h"
#include "platform/linux/wayland/user_files.h"

namespace deskgate::platform::wayland {
namespace {

using Request = Ipc::Request;

Time now() {
  return std::chrono::steady_clock::now();
}

std::uint32_t event_time() {
  return static_cast<std::uint32_t>(now().time_since_epoch() / 1ms);
}

std::filesystem::path consent_file() {
  return data_home() / "deskgate/enabled-on-sway";
}

bool is_virtual(const json::value& input, apps::Device device) {
  const json::value& name = input.at("name");
  return device == apps::Device::pointer ? name == "virtual pointer" || name == "wlr_virtual_pointer_v1"
                                         : name == "virtual keyboard" || name == "wlr_virtual_keyboard_v1";
}

}  // namespace

Compositor::About Sway::about() const {
  return {.name = "sway",
          .terms =
              "sway does not tell where notifications and other overlays are. One that lies over an app "
              "will be in that app's picture, and can get a click that was meant for the app.",
          .witness =
              "An allow does not count while another program has a virtual device of that kind. A click "
              "by `swaymsg seat` cannot be told from yours."};
}

bool Sway::is_enabled() const {
  std::error_code ignored;
  return std::filesystem::exists(consent_file(), ignored);
}

void Sway::enable() {
  write_whole(consent_file(), "While this file is here, deskgate sends input and takes pictures on sway.\n");
}

std::optional<Compositor::Trouble> Sway::trouble() try {
  layout();
  line().client->require<zwlr_screencopy_manager_v1>(zwlr_screencopy_manager_v1_interface);
  return std::nullopt;
} catch (const Failure& failure) {
  return Trouble{failure.what(), "Start deskgate from within sway, with `deskgate quit; deskgate panel`."};
}

Sway::Line& Sway::line() {
  if (!line_ || !line_->client.is_open()) line_.emplace(envoy_);
  return *line_;
}

Layout Sway::layout() {
  // From here on, the user's input is noticed.
  user_idle();
  Layout layout = layout_in(ipc_.ask(Request::tree));
  // Nothing has the focus for a moment after a card has had it, too.
  const bool card_has_keyboard = layers_[false].has_keyboard;
  for (const Time start = now(); layout.survey.locked && !card_has_keyboard && now() - start < 200ms;) {
    std::this_thread::sleep_for(10ms);
    layout = layout_in(ipc_.ask(Request::tree));
  }
  Survey& survey = layout.survey;
  survey.locked &= !card_has_keyboard;
  if (!survey.x11.empty()) xwayland_.complete(survey, xwayland_.windows());
  // sway does not say on which output a layer is.
  for (const auto& [at_top, layer] : layers_) {
    for (const Output& output : layout.outputs) {
      const apps::Point middle = output.area.centre();
      const apps::Rect area{middle.x - layer.size.x / 2 - 1,
                            at_top ? output.area.y : middle.y - layer.size.y / 2 - 1, layer.size.x + 2,
                            layer.size.y + 2};
      if (layer.size != apps::Point{})
        survey.windows.insert(survey.windows.begin(), {.pid = ::getpid(), .area = area, .with_frame = area});
    }
  }
  return layout;
}

// sway does not tell all of its bindings, so ours go out in a mode that has none but a way out.
Survey Sway::seize() {
  const json::value mode = ipc_.ask(Request::binding_state).at("name");
  is_seized_ = mode == "default" || mode == "deskgate";
  if (is_seized_) ipc_.command("mode deskgate bindsym --no-warn Mod4+Escape mode default; mode deskgate");
  Survey seen = survey();
  seen.shell_has_input = !is_seized_;
  return seen;
}

void Sway::release() {
  if (std::exchange(is_seized_, false)) ipc_.command("mode default");
}

// sway takes the pointer along to another output.
void Sway::activate(apps::WindowId window) {
  const std::optional<apps::Point> before =
      layout().outputs.size() > 1 ? std::optional(pointer()) : std::nullopt;
  ipc_.command(fmt::format("[con_id={}] focus", window));
  if (before) move_pointer(*before);
}

void Sway::move_window(apps::WindowId window, apps::Point by) {
  ipc_.command(fmt::format("[con_id={} floating] move right {} px, move down {} px", window, by.x, by.y));
}

void Sway::close(apps::WindowId window) {
  ipc_.command(fmt::format("[con_id={}] kill", window));
}

// sway has pictures of outputs only, so what lay above the window, before or after, is blanked.
void Sway::draw(const apps::Window& window, Picture& picture) {
  const Layout before = layout();
  copy_screen(*line().client, before.outputs, window.area, picture);
  for (const Survey& seen : {before.survey, survey()}) {
    const auto own = std::ranges::find(seen.windows, window.id, &apps::Window::id);
    if (seen.locked || own == seen.windows.end() || !own->visible || own->area != window.area) {
      picture.blank(window.area);
      fail(Code::stale, "The window closed or moved during the screenshot.");
    }
    for (const apps::Window& above : std::span(seen.windows.begin(), own)) {
      if (above.visible && above.pid != window.pid) picture.blank(above.with_frame & window.area);
    }
  }
}

std::optional<apps::Point> Sway::find_pointer() {
  // A seat with no pointer would refuse to tell of one.
  point([](auto...) {});
  return wayland::find_pointer(*line().client, layout().outputs, [&] { set_cursor("move 0 0"); });
}

apps::Point Sway::pointer() {
  if (user_idle() < now() - pointer_seen_) {
    pointer_ = find_pointer().value_or(pointer_);
    pointer_seen_ = now();
  }
  return pointer_;
}

// Unlike a device's motion, this does not make the focus follow.
void Sway::set_cursor(const std::string& how) {
  line().activity.excluding([&] {
    line_->client->round_trip();
    ipc_.command("seat - cursor " + how);
  });
}

void Sway::move_pointer(apps::Point to) {
  pointer_ = to;
  if (!is_seized_ && !is_pressing_) return set_cursor(fmt::format("set {} {}", to.x, to.y));
  const apps::Rect screen = survey().screen;
  // A window is told of no motion by the step that enters it, and X11's menus wait for some.
  for (const int x : {std::max(to.x - screen.x - 1, 0), to.x - screen.x}) {
    point([&](auto* device, std::uint32_t time) {
      zwlr_virtual_pointer_v1_motion_absolute(device, time, x, to.y - screen.y, screen.width, screen.height);
    });
  }
}

void Sway::button(std::uint32_t code, bool down) {
  is_pressing_ = down;
  point([&](auto* device, std::uint32_t time) {
    zwlr_virtual_pointer_v1_button(device, time, code, down ? 1 : 0);
  });
}

void Sway::wheel(apps::Point notches) {
  const int count = notches.x + notches.y;
  point([&](auto* device, std::uint32_t time) {
    zwlr_virtual_pointer_v1_axis_discrete(
        device, time, notches.x == 0 ? WL_POINTER_AXIS_VERTICAL_SCROLL : WL_POINTER_AXIS_HORIZONTAL_SCROLL,
        wl_fixed_from_int(kMotionOfANotch * count), count);
  });
}

void Sway::point(const std::function<void(zwlr_virtual_pointer_v1*, std::uint32_t)>& event) {
  Line& ours = line();
  if (ours.pointer == nullptr) {
    ours.pointer = zwlr_virtual_pointer_manager_v1_create(
        ours.client->require<zwlr_virtual_pointer_manager_v1>(zwlr_virtual_pointer_manager_v1_interface),
        ours.client->seat());
  }
  ours.activity.excluding([&] {
    event(ours.pointer, event_time());
    zwlr_virtual_pointer_v1_frame(ours.pointer);
  });
}

// A virtual keyboard must tell its modifiers itself.
void Sway::keys(std::span<const KeyEvent> events) {
  Line& ours = line();
  if (ours.keyboard == nullptr) keymap();
  ours.activity.excluding([&] {
    for (const KeyEvent& event : events) {
      zwp_virtual_keyboard_v1_key(ours.keyboard, event_time(), event.code, event.down ? 1 : 0);
      xkb_state* held = ours.held.get();
      if (xkb_state_update_key(held, event.code + kKernelOffset, event.down ? XKB_KEY_DOWN : XKB_KEY_UP) != 0)
        zwp_virtual_keyboard_v1_modifiers(ours.keyboard,
                                          xkb_state_serialize_mods(held, XKB_STATE_MODS_DEPRESSED), 0, 0, 0);
    }
  });
}

// Ours has a keymap of its own. It is sent each time, since sway replaces it when it reloads its config.
Keymap Sway::keymap() {
  Line& ours = line();
  if (!ours.keymap) ours.keymap = Keymap::us();
  if (ours.keyboard == nullptr) {
    ours.keyboard = zwp_virtual_keyboard_manager_v1_create(
        ours.client->require<zwp_virtual_keyboard_manager_v1>(zwp_virtual_keyboard_manager_v1_interface),
        ours.client->seat());
  }
  const std::unique_ptr<char, decltype(&std::free)> text(
      xkb_keymap_get_as_string(ours.keymap->get(), XKB_KEYMAP_FORMAT_TEXT_V1), std::free);
  const std::string_view characters(text.get());
  const SharedFile file(characters.size() + 1);
  std::ranges::copy(characters, file.bytes().begin());
  zwp_virtual_keyboard_v1_keymap(ours.keyboard, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, file.descriptor(),
                                 file.bytes().size());
  ours.held.reset(xkb_state_new(ours.keymap->get()), xkb_state_unref);
  ours.client->round_trip();
  return *ours.keymap;
}

void Sway::lend_keys(const std::string& keys) {
  line().keymap = Keymap::us(keys);
}

bool Sway::is_shortcut(const apps::Chord& chord) {
  return binds(ipc_.ask(Request::config).at("config").as_string(), chord);
}

// A program can make a device, click and be gone before the click is looked into.
json::array Sway::inputs() try {
  if (!witness_) witness_.emplace(envoy_).ask(Request::subscribe, R"(["input"])");
  json::array events;
  json::value present = witness_->ask(Request::inputs, {}, &events);
  for (const json::value& event : events) {
    for (const apps::Device device : {apps::Device::keyboard, apps::Device::pointer}) {
      if (event.at("change") == "removed" && is_virtual(event.at("input"), device))
        virtual_device_left_[device] = now();
    }
  }
  return std::move(present.as_array());
} catch (const Failure&) {
  witness_.reset();
  throw;
}

bool Sway::doubts(apps::Device device) {
  const auto present =
      std::ranges::count_if(inputs(), [&](const auto& input) { return is_virtual(input, device); });
  const bool has_own =
      line_ && (device == apps::Device::pointer ? line_->pointer != nullptr : line_->keyboard != nullptr);
  return present > int{has_own} || now() - virtual_device_left_[device] < 1s;
}

}  // namespace deskgate::platform::wayland
