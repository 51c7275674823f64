#pragma once

#include "gate/ports.h"

namespace deskgate::platform {

// The desktop's own password dialog. deskgate never sees the password.
class Polkit : public gate::Authenticator {
 public:
  // polkit takes the dialog's text from the action's file, and no reason from an unprivileged caller.
  void confirm(const std::string& reason, const std::stop_token& stop, Duration patience) override;
  // Why polkit would not ask, or nothing. It shows no dialog.
  static std::string obstacle();
};

}  // namespace deskgate::platform
