#include "platform/linux/wayland/client/client.h"

#include <fcntl.h>
#include <wayland-protocols.h>

#include <set>

#include "base/failure.h"
#include "base/paths.h"

namespace deskgate::platform::wayland {
namespace {

Owned<wl_display> connect(Envoy& envoy) {
  const std::filesystem::path folder = variable("XDG_RUNTIME_DIR").value_or("");
  const Descriptor socket = envoy.connect(folder / variable("WAYLAND_DISPLAY").value_or(""));
  Owned<wl_display> display(wl_display_connect_to_fd(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)),
                            wl_display_disconnect);
  if (!display) fail(Code::no_display, "The daemon cannot connect to the compositor.");
  return display;
}

}  // namespace

Client::Client(Envoy& envoy) : display_(connect(envoy)) {}

std::string Client::keymap() {
  static constexpr wl_keyboard_listener kListener{
      .keymap =
          [](void* data, wl_keyboard*, std::uint32_t, int descriptor, std::uint32_t size) {
            const Descriptor file(descriptor);
            auto& text = *static_cast<std::string*>(data);
            text.resize(size);
            text.resize(std::max<ssize_t>(::pread(file.get(), text.data(), size, 0), 0));
          },
      .enter = ignore,
      .leave = ignore,
      .key = ignore,
      .modifiers = ignore};
  std::string text;
  const Owned<wl_keyboard> keyboard(wl_seat_get_keyboard(registry_.seat()), wl_keyboard_release);
  wl_keyboard_add_listener(keyboard.get(), &kListener, &text);
  registry_.round_trip();
  return text;
}

bool Client::clipboard_has(std::string_view type) {
  struct Offers {
    std::vector<Owned<zwlr_data_control_offer_v1>> owned;
    std::set<std::string, std::less<>> types;
  };
  static constexpr zwlr_data_control_offer_v1_listener kOffer{
      [](void* offers, zwlr_data_control_offer_v1*, const char* offered) {
        static_cast<Offers*>(offers)->types.emplace(offered);
      }};
  static constexpr zwlr_data_control_device_v1_listener kDevice{
      .data_offer =
          [](void* offers, zwlr_data_control_device_v1*, zwlr_data_control_offer_v1* offer) {
            static_cast<Offers*>(offers)->owned.emplace_back(offer, zwlr_data_control_offer_v1_destroy);
            zwlr_data_control_offer_v1_add_listener(offer, &kOffer, offers);
          },
      .selection = ignore,
      .finished = ignore};
  auto* manager = registry_.get<zwlr_data_control_manager_v1>(zwlr_data_control_manager_v1_interface);
  if (manager == nullptr) return false;
  Offers offers;
  const Owned<zwlr_data_control_device_v1> device(
      zwlr_data_control_manager_v1_get_device(manager, registry_.seat()),
      zwlr_data_control_device_v1_destroy);
  zwlr_data_control_device_v1_add_listener(device.get(), &kDevice, &offers);
  registry_.round_trip();
  return offers.types.contains(type);
}

}  // namespace deskgate::platform::wayland
