// Tells a person's click or key from a program's, which Qt's own events do not.
#pragma once

#include <QAbstractNativeEventFilter>
#include <optional>

#include "base/clock.h"
#include "ui/x11/connection.h"

namespace deskgate::ui::x11 {

// Watches for as long as it lives, and keeps only when input came and from what sort of device.
//
//   XTEST                            the raw event's source has the property "XTEST Device"
//   XTEST naming a physical device   RECORD shows the request
//   XSendEvent                       the event has the sent flag
class Witness final : QAbstractNativeEventFilter {
 public:
  Witness();

  // Whether, in the last second, a physical key or button moved and no program made up any input.
  // False too where the server cannot show it.
  bool saw_only_a_person();

 private:
  bool nativeEventFilter(const QByteArray& type, void* message, qintptr* result) override;
  void listen_to_devices();
  void record_fake_input();
  void read_devices();
  void read_recording();
  bool catch_up();
  bool is_physical(std::uint16_t device) const;

  Connection control_;
  // RECORD takes a connection of its own.
  Connection recording_;
  std::optional<unsigned> recording_request_;
  xcb_atom_t xtest_property_ = XCB_NONE;
  bool caught_up_ = false;
  std::optional<Time> last_physical_;
  std::optional<Time> last_synthetic_;
};

}  // namespace deskgate::ui::x11
