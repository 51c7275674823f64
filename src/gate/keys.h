// Saved keys: agents use them by name, and never see their values.
#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "gate/policy.h"

namespace deskgate::gate {

struct SavedKey {
  static constexpr std::string_view kPlaceholder = "{key}";

  std::string name;
  std::string origin;
  // As in "Authorization: Bearer {key}".
  std::string header;
  // The variable in which a command gets the key. With none, no command does.
  std::string env;
  Rule setting = Rule::ask;
  // Names the value in the vault. Each value has its own, so none is ever paired with another's origin.
  std::string secret_id;

  // The header's name, and its text with this value in it.
  std::pair<std::string, std::string> header_with(std::string_view value) const;
};

// All but the values.
class KeyList {
 public:
  virtual ~KeyList() = default;
  virtual std::vector<SavedKey> all() = 0;
  virtual void put(const SavedKey& key) = 0;
  virtual void erase(std::string_view name) = 0;
};

// The values. Each call throws a failure that says what is wrong with the keyring.
class Vault {
 public:
  virtual ~Vault() = default;
  virtual void store(const std::string& id, const std::string& label, const std::string& value) = 0;
  virtual std::string lookup(const std::string& id, const std::stop_token& stop) = 0;
  virtual void erase(const std::string& id) = 0;
};

class Keys {
 public:
  Keys(KeyList& list, Vault& vault) : list_(list), vault_(vault) {}

  std::vector<SavedKey> all() const { return list_.all(); }
  // Throws not_found.
  SavedKey find(std::string_view name) const;
  // The key's setting as it is now: deny, if it has been removed or replaced.
  Rule setting_of(const SavedKey& key) const;
  std::string value_of(const SavedKey& key, const std::stop_token& stop) const;

  // Replaces a key of that name. The new one is set to ask. Throws invalid_params.
  void add(SavedKey key, std::string_view value);
  void set(std::string_view name, Rule setting);
  void remove(std::string_view name);

 private:
  std::optional<SavedKey> named(std::string_view name) const;

  KeyList& list_;
  Vault& vault_;
  std::mutex writing_;
};

}  // namespace deskgate::gate
