#include "ui/panel/screen_lock.h"

#include <QDBusArgument>

#include "ui/kit/bus_signal.h"

namespace deskgate::ui {

// Anyone on the session bus may claim a lock, since all that follows is that agents are asked again.
void watch_screen_lock(QObject* owner, const std::function<void()>& on_lock) {
  for (const QString desktop : {"freedesktop", "gnome", "cinnamon", "mate", "xfce"}) {
    new BusSignal(owner, QDBusConnection::sessionBus(),
                  {.interface = "org." + desktop + ".ScreenSaver", .name = "ActiveChanged"},
                  [on_lock](const QVariantList& arguments) {
                    if (arguments.value(0).toBool()) on_lock();
                  });
  }

  const QString logind = "org.freedesktop.login1";
  new BusSignal(owner, QDBusConnection::systemBus(), {logind, logind + ".Session", "Lock"},
                [on_lock](const QVariantList& /*arguments*/) { on_lock(); });
  new BusSignal(owner, QDBusConnection::systemBus(),
                {logind, "org.freedesktop.DBus.Properties", "PropertiesChanged"},
                [on_lock](const QVariantList& arguments) {
                  if (qdbus_cast<QVariantMap>(arguments.value(1)).value("LockedHint").toBool()) on_lock();
                });
}

}  // namespace deskgate::ui
