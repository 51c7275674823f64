#pragma once

#include "platform/linux/wayland/client/activity.h"
#include "platform/linux/wayland/sway/ipc.h"
#include "platform/linux/wayland/sway/layout.h"
#include "platform/linux/wayland/xwayland.h"

struct zwlr_virtual_pointer_v1;
struct zwp_virtual_keyboard_v1;

namespace deskgate::platform::wayland {

// Windows come from sway's IPC, and the rest from wlroots' protocols.
class Sway final : public Compositor {
 public:
  explicit Sway(Envoy& envoy) : envoy_(envoy), ipc_(envoy) {}

  About about() const override;
  bool is_enabled() const override;
  void enable() override;
  std::optional<Trouble> trouble() override;

  Survey survey() override { return layout().survey; }
  Survey seize() override;
  void release() override;
  bool hides_open_menu() override { return !find_pointer(); }
  void activate(apps::WindowId window) override;
  void move_window(apps::WindowId window, apps::Point by) override;
  void close(apps::WindowId window) override;
  void draw(const apps::Window& window, Picture& picture) override;

  Duration user_idle() override { return line().activity.idle(); }
  bool clipboard_has(std::string_view type) override { return line().client.clipboard_has(type); }

  apps::Point pointer() override;
  void move_pointer(apps::Point point) override;
  void button(std::uint32_t code, bool down) override;
  void wheel(apps::Point notches) override;
  void keys(std::span<const KeyEvent> events) override;

  Keymap keymap() override;
  void lend_keys(const std::string& keys) override;
  bool is_shortcut(const apps::Chord& chord) override;

  void watch_windows() override { inputs(); }
  void note_layer(const Layer& layer) override { layers_[layer.at_top] = layer; }
  bool doubts(apps::Device device) override;

 private:
  // The devices are made when they are first needed.
  struct Line {
    explicit Line(Envoy& envoy) : client(envoy) {}

    Client client;
    Activity activity{client};
    zwlr_virtual_pointer_v1* pointer = nullptr;
    zwp_virtual_keyboard_v1* keyboard = nullptr;
    std::optional<Keymap> keymap;
    std::shared_ptr<xkb_state> held;
  };

  Line& line();
  Layout layout();
  json::array inputs();
  void set_cursor(const std::string& how);
  std::optional<apps::Point> find_pointer();
  void point(const std::function<void(zwlr_virtual_pointer_v1*, std::uint32_t time)>& event);

  Envoy& envoy_;
  Ipc ipc_;
  Xwayland xwayland_;
  std::optional<Line> line_;
  std::map<bool, Layer> layers_;
  // It hears of devices that come and go while one of our windows shows.
  std::optional<Ipc> witness_;
  std::map<apps::Device, Time> virtual_device_left_;
  bool is_seized_ = false;
  bool is_pressing_ = false;
  apps::Point pointer_;
  Time pointer_seen_;
};

}  // namespace deskgate::platform::wayland
