#pragma once

#include "base/json.h"
#include "platform/linux/wayland/client/client.h"
#include "platform/linux/wayland/client/shared_file.h"
#include "platform/linux/wayland/compositor.h"
#include "platform/linux/wayland/session_bus.h"

namespace deskgate::platform::wayland {

// GNOME Shell, through deskgate's extension: bridge.js says what each request does.
class Gnome final : public Compositor {
 public:
  explicit Gnome(Envoy& envoy) : envoy_(envoy), bus_(envoy) {}

  About about() const override;
  bool is_enabled() const override;
  void enable() override;
  void renew() override;
  std::optional<Trouble> trouble() override;

  Survey survey() override;
  Survey seize() override;
  void release() override { ask("release"); }
  apps::WindowId at(apps::Point point, const Survey& survey) override;
  void activate(apps::WindowId window) override { ask("activate", {window}); }
  void move_window(apps::WindowId window, apps::Point by) override {
    ask("moveWindow", {window, by.x, by.y});
  }
  void close(apps::WindowId window) override { ask("close", {window}); }
  void draw(const apps::Window& window, Picture& picture) override;

  Duration user_idle() override;
  bool clipboard_has(std::string_view type) override;

  apps::Point pointer() override;
  void move_pointer(apps::Point point) override { ask("movePointer", {point.x, point.y}); }
  void button(std::uint32_t code, bool down) override { ask("button", {code, down}); }
  void wheel(apps::Point notches) override { ask("wheel", {notches.x, notches.y}); }
  void keys(std::span<const KeyEvent> events) override;

  Keymap keymap() override;
  void lend_keys(const std::string& keys) override;
  bool is_shortcut(const apps::Chord& chord) override;

  void watch_windows() override { try_asking("hello"); }
  bool doubts(apps::Device device) override;
  bool was_uncovered() override { return try_asking("wasUncovered") == true; }

 private:
  json::value ask(std::string_view request, const json::array& arguments = {},
                  const SharedFile* file = nullptr);
  // Null if the extension does not answer.
  json::value try_asking(std::string_view request, const json::array& arguments = {});

  Envoy& envoy_;
  SessionBus bus_;
  std::optional<Client> client_;
  bool has_answered_ = false;
};

}  // namespace deskgate::platform::wayland
