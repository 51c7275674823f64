#include "ui/wayland/layer.h"

#include <qpa/qplatformnativeinterface.h>
#include <wayland-protocols.h>

#include <QGuiApplication>
#include <QWindow>

namespace deskgate::ui::wayland {
namespace {

using platform::wayland::Registry;

zwlr_layer_shell_v1* shell_of(Registry& registry) {
  return registry.get<zwlr_layer_shell_v1>(zwlr_layer_shell_v1_interface, 3);
}

wl_surface* surface_of(QWidget& window) {
  return static_cast<wl_surface*>(
      QGuiApplication::platformNativeInterface()->nativeResourceForWindow("surface", window.windowHandle()));
}

}  // namespace

wl_display* display_of_qt() {
  return static_cast<wl_display*>(
      QGuiApplication::platformNativeInterface()->nativeResourceForIntegration("wl_display"));
}

bool Layer::prepare(Registry& registry) {
  return shell_of(registry) != nullptr && qputenv("QT_WAYLAND_USE_BYPASSWINDOWMANAGERHINT", "1");
}

Layer::Layer(QWidget& window, Registry& registry, Stage::Place place, OnChange on_change)
    : QObject(&window),
      window_(window),
      registry_(registry),
      place_(place),
      on_change_(std::move(on_change)),
      role_(nullptr, zwlr_layer_surface_v1_destroy) {
  window.setWindowFlag(Qt::BypassWindowManagerHint);
  window.winId();
  edge_->setStyleSheet("background: transparent; border: 1px solid gray");
  edge_->setAttribute(Qt::WA_TransparentForMouseEvents);
  window.installEventFilter(this);
  // This comes just before Qt destroys the surface, which must outlive its role.
  connect(window.windowHandle(), &QWindow::visibleChanged, this, [this](bool visible) {
    if (visible) return;
    role_.reset();
    registry_.round_trip();
    tell();
  });
}

void Layer::show() {
  window_.show();
  if (!role_) return give_role();
  zwlr_layer_surface_v1_set_layer(role_.get(), ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY);
  commit();
}

void Layer::step_back() {
  if (!role_) return;
  zwlr_layer_surface_v1_set_layer(role_.get(), ZWLR_LAYER_SHELL_V1_LAYER_BOTTOM);
  zwlr_layer_surface_v1_set_keyboard_interactivity(role_.get(), 0);
  commit();
}

bool Layer::eventFilter(QObject* /*window*/, QEvent* event) {
  if (!role_) return false;
  if (event->type() == QEvent::Resize) commit();
  if (event->type() == QEvent::ActivationChange) tell();
  // A press gets this far only if it was on no button.
  if (event->type() == QEvent::MouseButtonPress &&
      !window_.windowFlags().testFlag(Qt::WindowDoesNotAcceptFocus)) {
    zwlr_layer_surface_v1_set_keyboard_interactivity(role_.get(), 1);
    commit();
  }
  return false;
}

// Before Qt draws: the compositor takes no picture until it has answered the role.
void Layer::give_role() {
  static constexpr zwlr_layer_surface_v1_listener kListener{
      .configure = [](void*, zwlr_layer_surface_v1* role, std::uint32_t serial,
                      auto...) { zwlr_layer_surface_v1_ack_configure(role, serial); },
      // Its output has gone.
      .closed =
          [](void* data, zwlr_layer_surface_v1*) {
            auto* self = static_cast<Layer*>(data);
            QMetaObject::invokeMethod(
                self,
                [self] {
                  if (!self->role_) return;
                  self->window_.hide();
                  self->show();
                },
                Qt::QueuedConnection);
          }};
  role_.reset(zwlr_layer_shell_v1_get_layer_surface(shell_of(registry_), surface_of(window_), nullptr,
                                                    ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY, "deskgate"));
  zwlr_layer_surface_v1_add_listener(role_.get(), &kListener, this);
  zwlr_layer_surface_v1_set_anchor(role_.get(), place_ == Stage::Place::top_edge
                                                    ? ZWLR_LAYER_SURFACE_V1_ANCHOR_TOP
                                                    : ZWLR_LAYER_SURFACE_V1_ANCHOR_NONE);
  zwlr_layer_surface_v1_set_exclusive_zone(role_.get(), -1);
  commit();
  // From here on, Qt's own loop brings its events.
  wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(role_.get()), nullptr);
}

void Layer::commit() {
  edge_->setGeometry(window_.rect());
  edge_->raise();
  tell();
  zwlr_layer_surface_v1_set_size(role_.get(), window_.width(), window_.height());
  wl_surface_commit(surface_of(window_));
  registry_.round_trip();
}

void Layer::tell() const {
  on_change_({.size = role_ ? apps::Point{window_.width(), window_.height()} : apps::Point{},
              .at_top = place_ == Stage::Place::top_edge,
              .has_keyboard = role_ && window_.isActiveWindow()});
}

}  // namespace deskgate::ui::wayland
