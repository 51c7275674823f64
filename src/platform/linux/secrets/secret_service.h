#pragma once

#include "gate/keys.h"

namespace deskgate::platform {

// The desktop's keyring: GNOME Keyring, KWallet or KeePassXC. A locked one asks the user to unlock it.
class SecretService : public gate::Vault {
 public:
  void store(const std::string& id, const std::string& label, const std::string& value) override;
  std::string lookup(const std::string& id, const std::stop_token& stop) override;
  void erase(const std::string& id) override;
  // It asks the user nothing.
  static bool answers();
};

}  // namespace deskgate::platform
