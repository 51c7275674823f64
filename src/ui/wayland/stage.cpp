#include "ui/wayland/stage.h"

#include <QWindow>

#include "base/failure.h"

namespace deskgate::ui::wayland {
namespace {

using platform::wayland::Compositor;
using platform::wayland::Desktop;

// A compositor that fails is taken to say yes. An unknown one cannot be asked.
bool suspects(Desktop& desktop, const std::function<bool(Compositor&)>& question) {
  try {
    const Desktop::Turn turn = desktop.compositor();
    return turn && question(*turn.compositor);
  } catch (const Failure&) {
    return true;
  }
}

void announce_window(Desktop& desktop) {
  suspects(desktop, [](Compositor& compositor) {
    compositor.watch_windows();
    return false;
  });
}

class Watch final : public ui::Watch, QObject {
 public:
  Watch(Desktop& desktop, QWidget& window, std::function<void()> on_uncovered)
      : desktop_(desktop), on_uncovered_(std::move(on_uncovered)) {
    announce_window(desktop);
    startTimer(250ms);
    window.windowHandle()->installEventFilter(this);
  }

  void catch_up() override {
    if (suspects(desktop_, &Compositor::was_uncovered)) on_uncovered_();
  }

  bool saw_only_a_person() override {
    return !suspects(desktop_, [&](Compositor& compositor) { return compositor.doubts(device_); });
  }

 private:
  void timerEvent(QTimerEvent* /*event*/) override {
    announce_window(desktop_);
    catch_up();
  }

  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->isInputEvent())
      device_ = event->isPointerEvent() ? apps::Device::pointer : apps::Device::keyboard;
    return false;
  }

  Desktop& desktop_;
  const std::function<void()> on_uncovered_;
  apps::Device device_ = apps::Device::pointer;
};

}  // namespace

std::unique_ptr<ui::Watch> Stage::watch(QWidget& window, std::function<void()> on_uncovered) {
  return std::make_unique<Watch>(desktop_, window, std::move(on_uncovered));
}

void Stage::show_above(QWidget& window, Place place) {
  if (!has_layers_) {
    if (!window.isVisible()) announce_window(desktop_);
    return window.show();
  }
  Layer*& layer = layers_[&window];
  if (layer == nullptr) {
    layer = new Layer(window, registry_, place, [this](const platform::wayland::Layer& now) {
      if (const Desktop::Turn turn = desktop_.compositor()) turn->note_layer(now);
    });
  }
  layer->show();
}

// GNOME's own password prompt is above every window.
void Stage::step_back(QWidget& window) {
  if (layers_.contains(&window)) layers_.at(&window)->step_back();
}

}  // namespace deskgate::ui::wayland
