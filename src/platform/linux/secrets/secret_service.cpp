#include "platform/linux/secrets/secret_service.h"

#include <libsecret/secret.h>

#include <functional>
#include <memory>
#include <thread>

#include "base/failure.h"
#include "base/finally.h"
#include "base/rest.h"

namespace deskgate::platform {
namespace {

constexpr Duration kUnlockPatience = 60s;

constexpr SecretSchema kSchema{.name = "org.deskgate.SavedKey",
                               .flags = SECRET_SCHEMA_NONE,
                               .attributes = {{"id", SECRET_SCHEMA_ATTRIBUTE_STRING}}};

[[noreturn]] void fail_as_locked() {
  fail(Code::failed, "The keyring is locked, and was not unlocked. The user must unlock it.");
}

// One conversation with the keyring, which gives up on `stop` or when nobody unlocks it.
class Exchange {
 public:
  explicit Exchange(const std::stop_token& stop = {}) : on_stop_(stop, [this] { timer_.request_stop(); }) {}
  Exchange(const Exchange&) = delete;
  // libsecret would otherwise keep its session with a keyring that has since been restarted.
  ~Exchange() { secret_service_disconnect(); }

  // Calls `function(cancellable, &error)`, and throws the error.
  template <class Function>
  auto run(Function function) {
    GError* error = nullptr;
    const Finally release([&] { g_clear_error(&error); });
    auto result = function(cancellable_.get(), &error);
    if (error == nullptr) return result;
    if (g_error_matches(error, SECRET_ERROR, SECRET_ERROR_IS_LOCKED) != 0) fail_as_locked();
    if (g_cancellable_is_cancelled(cancellable_.get()) != 0) {
      fail(Code::timeout, "The keyring did not answer. If it is locked, the user must unlock it.");
    }
    fail(Code::failed,
         "The keyring cannot be used ({}). Saved keys need a Secret Service, such as GNOME Keyring, KWallet "
         "or "
         "KeePassXC, running and unlocked.",
         error->message);
  }

  // A locked keyring finds its items, but neither gives nor deletes them.
  bool finds(const std::string& id) {
    GList* found = run([&](auto... more) {
      return secret_password_search_sync(&kSchema, SECRET_SEARCH_NONE, more..., "id", id.c_str(), nullptr);
    });
    const bool any = found != nullptr;
    g_list_free_full(found, g_object_unref);
    return any;
  }

 private:
  const std::shared_ptr<GCancellable> cancellable_{g_cancellable_new(), g_object_unref};
  std::jthread timer_{[this](const std::stop_token& over) {
    rest(kUnlockPatience, over);
    g_cancellable_cancel(cancellable_.get());
  }};
  const std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

void SecretService::store(const std::string& id, const std::string& label, const std::string& value) {
  const gboolean stored = Exchange().run([&](auto... more) {
    return secret_password_store_sync(&kSchema, SECRET_COLLECTION_DEFAULT, label.c_str(), value.c_str(),
                                      more..., "id", id.c_str(), nullptr);
  });
  if (stored == 0) fail_as_locked();
}

std::string SecretService::lookup(const std::string& id, const std::stop_token& stop) {
  Exchange exchange(stop);
  gchar* value = exchange.run([&](auto... more) {
    return secret_password_lookup_sync(&kSchema, more..., "id", id.c_str(), nullptr);
  });
  const Finally wipe([&] { secret_password_free(value); });
  if (value != nullptr) return value;
  if (exchange.finds(id)) fail_as_locked();
  fail(Code::not_found,
       "The keyring does not have the key's value. The user must open the database that holds it, or add the "
       "key again.");
}

bool SecretService::answers() try {
  g_object_unref(Exchange().run(
      [](auto... rest) { return secret_service_get_sync(SECRET_SERVICE_OPEN_SESSION, rest...); }));
  return true;
} catch (const Failure&) {
  return false;
}

void SecretService::erase(const std::string& id) {
  Exchange exchange;
  exchange.run(
      [&](auto... more) { return secret_password_clear_sync(&kSchema, more..., "id", id.c_str(), nullptr); });
  if (exchange.finds(id)) fail_as_locked();
}

}  // namespace deskgate::platform
