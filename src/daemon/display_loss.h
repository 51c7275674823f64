// Qt answers the loss of its display by calling exit(), under the threads of the calls in flight.
#pragma once

#include "gate/sessions.h"

namespace deskgate::daemon {

// While it lives, such an exit first ends every call with its reply and its audit record, and says why. Make
// it on the main thread, after Qt.
class DisplayLoss {
 public:
  explicit DisplayLoss(gate::Sessions& sessions);
  DisplayLoss(const DisplayLoss&) = delete;
  ~DisplayLoss();
};

}  // namespace deskgate::daemon
