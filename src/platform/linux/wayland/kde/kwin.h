#pragma once

#include "platform/linux/wayland/client/activity.h"
#include "platform/linux/wayland/compositor.h"
#include "platform/linux/wayland/kde/script.h"
#include "platform/linux/wayland/xwayland.h"

struct org_kde_kwin_fake_input;
struct org_kde_kwin_keystate;

namespace deskgate::platform::wayland {

// KDE Plasma. Windows come from a script. KWin grants input and pictures to the program that a desktop
// entry names.
class Kwin final : public Compositor {
 public:
  explicit Kwin(Envoy& envoy) : envoy_(envoy), bus_(envoy) {}

  About about() const override;
  bool is_enabled() const override;
  void enable() override;
  void renew() override;
  std::optional<Trouble> trouble() override;

  Survey survey() override { return survey_by("survey"); }
  Survey seize() override;
  void release() override { script_.ask("release"); }
  void activate(apps::WindowId window) override { script_.ask("activate", {window}); }
  void move_window(apps::WindowId window, apps::Point by) override {
    script_.ask("moveWindow", {window, by.x, by.y});
  }
  void close(apps::WindowId window) override { script_.ask("close", {window}); }
  void draw(const apps::Window& window, Picture& picture) override;

  Duration user_idle() override { return line().activity.idle(); }
  bool clipboard_has(std::string_view type) override;

  apps::Point pointer() override;
  void move_pointer(apps::Point point) override;
  void button(std::uint32_t code, bool down) override;
  void wheel(apps::Point notches) override;
  void keys(std::span<const KeyEvent> events) override;

  Keymap keymap() override;
  void lend_keys(const std::string& keys) override;
  bool is_shortcut(const apps::Chord& chord) override;

 private:
  // A connection that has been granted input.
  struct Line {
    explicit Line(Envoy& envoy);

    Client client;
    org_kde_kwin_fake_input* input;
    org_kde_kwin_keystate* locks;
    bool caps_lock = false;
    Activity activity{client};
  };

  Line& line();
  Survey survey_by(std::string_view request);
  std::uint32_t layout();

  Envoy& envoy_;
  SessionBus bus_;
  Script script_{bus_};
  Xwayland xwayland_;
  std::optional<Line> line_;
  bool is_astray_ = false;
};

}  // namespace deskgate::platform::wayland
