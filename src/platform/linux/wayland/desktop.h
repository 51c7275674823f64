// The ports to the display, on any Wayland desktop.
#pragma once

#include <memory>
#include <mutex>

#include "platform/linux/wayland/choosers.h"
#include "platform/linux/wayland/compositor.h"
#include "platform/linux/wayland/session_bus.h"
#include "platform/linux/wayland/tree_windows.h"
#include "platform/linux/wayland/xwayland.h"

namespace deskgate::platform::wayland {

// Where the compositor is unknown, or not yet enabled, windows come from their trees, and the rest is
// unsupported. While the screen is locked, all is blocked.
class Desktop final : public apps::Windows, public apps::Input, public apps::Clipboard, public apps::Capture {
 public:
  // `compositor` is null for an unknown one.
  Desktop(Envoy& envoy, apps::Accessibility& accessibility, std::unique_ptr<Compositor> compositor);

  std::vector<apps::Window> list() override;
  bool hides_open_menu() override { return use()->hides_open_menu(); }
  apps::Rect screen() override { return survey().screen; }
  apps::WindowId at(apps::Point point) override;
  void activate(apps::WindowId window) override { use()->activate(window); }
  void move(apps::WindowId window, apps::Point by) override { use()->move_window(window, by); }
  void close(apps::WindowId window) override { use()->close(window); }
  bool sync(apps::WindowId window) override;

  void exclusively(const std::function<void()>& step) override;
  bool grabbed(apps::Device device) override;
  bool has_global_shortcut(std::span<const apps::Chord> chords) override;
  Duration user_idle() override { return use()->user_idle(); }
  apps::Point pointer() override { return use()->pointer(); }
  void move(apps::Point point) override { use()->move_pointer(point); }
  void button(apps::Button button, bool down) override;
  std::unique_ptr<apps::Keyboard> keyboard() override;

  bool holds_secret() override;
  api::Image take(const apps::Shot& shot) override;

  // The compositor, for as long as this lives.
  struct Turn {
    std::unique_lock<std::recursive_mutex> lock;
    Compositor* compositor;

    Compositor* operator->() const { return compositor; }
    explicit operator bool() const { return compositor != nullptr; }
  };
  // Whether enabled or not. Null for an unknown one.
  Turn compositor() { return {std::unique_lock(mutex_), compositor_.get()}; }
  // Throws unsupported, with the reason, unless it can be used.
  Survey survey();

 private:
  Turn use();

  std::recursive_mutex mutex_;
  const std::unique_ptr<Compositor> compositor_;
  // What holds for the whole of an exclusive step.
  std::optional<Survey> seized_;
  // Good for a moment, unless the compositor has been used since.
  Survey last_;
  Time surveyed_;
  SessionBus bus_;
  Choosers choosers_;
  TreeWindows trees_;
  Xwayland xwayland_;
};

}  // namespace deskgate::platform::wayland
