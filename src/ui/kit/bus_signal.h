#pragma once

#include <QDBusConnection>
#include <QDBusMessage>
#include <functional>

namespace deskgate::ui {

// Calls a function with the arguments of a D-Bus signal, from any path. Qt itself takes only
// a slot.
class BusSignal final : public QObject {
  Q_OBJECT

 public:
  struct Match {
    // Empty for any.
    QString sender;
    QString interface;
    QString name;
  };
  using Handler = std::function<void(const QVariantList& arguments)>;

  BusSignal(QObject* parent, QDBusConnection bus, const Match& match, Handler handler)
      : QObject(parent), handler_(std::move(handler)) {
    bus.connect(match.sender, {}, match.interface, match.name, this, SLOT(receive(QDBusMessage)));
  }

 private:
  Q_SLOT void receive(const QDBusMessage& message) { handler_(message.arguments()); }

  Handler handler_;
};

}  // namespace deskgate::ui
