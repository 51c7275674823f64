#include "gate/keys.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/failure.h"
#include "base/text.h"
#include "base/url.h"
#include "gate/caller.h"

namespace deskgate::gate {
namespace {

// Masking a shorter value would blank ordinary text, and so give the value away.
constexpr std::size_t kLeastValueBytes = 6;
constexpr std::size_t kMostValueBytes = 16'384;

bool is_printable(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string read_origin(std::string_view text) {
  const Url url = Url::parse(text);
  if (url.target != "/") fail(Code::invalid_params, "An origin has no path: give {}.", url.origin);
  if (!url.is_encrypted() && !url.is_loopback()) {
    fail(Code::invalid_params, "Over http:// the key would cross the network in the clear. Use https://.");
  }
  return url.origin;
}

void check_header(std::string_view header) {
  const std::size_t colon = header.find(':');
  if (!is_word(header.substr(0, colon), "-_.") || !is_printable(header) ||
      header.find(SavedKey::kPlaceholder, colon) == std::string_view::npos) {
    fail(Code::invalid_params, R"(The header must be like "Authorization: Bearer {}".)",
         SavedKey::kPlaceholder);
  }
}

void check_env(std::string_view env) {
  if (!env.empty() && (!is_word(env, "_") || env.front() <= '9')) {
    fail(Code::invalid_params, "The variable's name must be like API_TOKEN.");
  }
}

void erase_value(Vault& vault, const SavedKey& key, std::string_view what) try {
  vault.erase(key.secret_id);
} catch (const Failure& failure) {
  throw Failure(failure.code(), fmt::format("{} is still in the keyring. {}", what, failure.what()),
                Effect::partial);
}

}  // namespace

std::pair<std::string, std::string> SavedKey::header_with(std::string_view value) const {
  const std::size_t colon = header.find(':');
  std::string text(trim(std::string_view(header).substr(colon + 1)));
  return {header.substr(0, colon), text.replace(text.find(kPlaceholder), kPlaceholder.size(), value)};
}

SavedKey Keys::find(std::string_view name) const {
  if (std::optional<SavedKey> key = named(name)) return std::move(*key);
  fail(Code::not_found, "There is no saved key `{}`. The user adds one with `deskgate keys add`.",
       shorten(name, 100));
}

Rule Keys::setting_of(const SavedKey& key) const {
  const std::optional<SavedKey> now = named(key.name);
  return now && now->secret_id == key.secret_id ? now->setting : Rule::deny;
}

std::string Keys::value_of(const SavedKey& key, const std::stop_token& stop) const {
  return vault_.lookup(key.secret_id, stop);
}

void Keys::add(SavedKey key, std::string_view value) {
  check_name("key", key.name);
  key.origin = read_origin(key.origin);
  check_header(key.header);
  check_env(key.env);
  value = trim(value);
  if (value.size() < kLeastValueBytes || value.size() > kMostValueBytes || !is_printable(value)) {
    fail(Code::invalid_params, "A key's value must be one line of {} to {} ASCII characters.",
         kLeastValueBytes, kMostValueBytes);
  }
  key.setting = Rule::ask;
  key.secret_id = random_hex(16);
  vault_.store(key.secret_id, fmt::format("deskgate: {} for {}", key.name, key.origin), std::string(value));

  std::unique_lock lock(writing_);
  const std::optional<SavedKey> replaced = named(key.name);
  list_.put(key);
  lock.unlock();
  if (replaced) erase_value(vault_, *replaced, "The key was replaced, but its old value");
}

void Keys::set(std::string_view name, Rule setting) {
  const std::scoped_lock lock(writing_);
  SavedKey key = find(name);
  key.setting = setting;
  list_.put(key);
}

// The list comes first: a locked keyring must not keep the user from taking a key away.
void Keys::remove(std::string_view name) {
  std::unique_lock lock(writing_);
  const SavedKey key = find(name);
  list_.erase(name);
  lock.unlock();
  erase_value(vault_, key, "Agents can no longer use the key, but its value");
}

std::optional<SavedKey> Keys::named(std::string_view name) const {
  for (SavedKey& key : list_.all()) {
    if (key.name == name) return std::move(key);
  }
  return std::nullopt;
}

}  // namespace deskgate::gate
