#include <gmock/gmock.h>
#include <sodium.h>

#include <future>

#include "base/bytes.h"
#include "fakes/world.h"
#include "setup/release.h"
#include "setup/updates.h"

namespace deskgate::setup {
namespace {

using testing::HasSubstr;
using Phase = Updates::Phase;

// The end-to-end tests sign with minisign itself.
class Signer {
 public:
  explicit Signer(std::string id) : id_(std::move(id)) { ::crypto_sign_keypair(key_.data(), secret_.data()); }

  std::string key() const { return base64("Ed" + id_ + std::string(key_.begin(), key_.end())); }

  std::string sign(const std::string& text) const {
    Bytes digest(crypto_generichash_BYTES_MAX);
    ::crypto_generichash(digest.data(), digest.size(), Bytes(text.begin(), text.end()).data(), text.size(),
                         nullptr, 0);
    const std::string signature = detached({digest.begin(), digest.end()});
    return fmt::format("untrusted comment: any\n{}\ntrusted comment: a release\n{}\n",
                       base64("ED" + id_ + signature), base64(detached(signature + "a release")));
  }

 private:
  using Bytes = std::vector<unsigned char>;

  std::string detached(const std::string& text) const {
    Bytes signature(crypto_sign_BYTES);
    ::crypto_sign_detached(signature.data(), nullptr, Bytes(text.begin(), text.end()).data(), text.size(),
                           secret_.data());
    return {signature.begin(), signature.end()};
  }

  std::string id_;
  Bytes key_ = Bytes(crypto_sign_PUBLICKEYBYTES);
  Bytes secret_ = Bytes(crypto_sign_SECRETKEYBYTES);
};

template <class Work>
std::string complaint_of(Work work) try {
  work();
  return "none";
} catch (const Failure& failure) {
  return failure.what();
}

std::string replaced(std::string text, std::string_view old, std::string_view by) {
  return text.replace(text.find(old), old.size(), by);
}

TEST(Manifest, GivesTheNewestTarballForTheMachine) {
  const Signer signer("12345678");
  std::string text;
  for (const std::string name : {"deskgate-0.9.0-linux-x86_64.tar.gz", "deskgate-0.10.0-linux-x86_64.tar.gz",
                                 "deskgate-0.2.0-linux-x86_64.tar.gz", "deskgate-3.0.0-linux-aarch64.tar.gz",
                                 "../deskgate-4.0.0-linux-x86_64.tar.gz", "deskgate-client-x86_64"}) {
    text += fmt::format("{}  {}\n", sha256_hex(name), name);
  }
  const Manifest manifest(text, signer.sign(text), signer.key());
  const Tarball tarball = manifest.tarball_for("x86_64");
  EXPECT_EQ(tarball.version.text(), "0.10.0");
  EXPECT_EQ(tarball.sha256, sha256_hex("deskgate-0.10.0-linux-x86_64.tar.gz"));
  EXPECT_EQ(tarball.name, "deskgate-0.10.0-linux-x86_64.tar.gz");
  EXPECT_THAT(complaint_of([&] { manifest.tarball_for("riscv64"); }), HasSubstr("no tarball for riscv64"));
  EXPECT_THAT(complaint_of([] { Version::parse("1.99999999999.0"); }), HasSubstr("is no version"));
}

TEST(Manifest, IsReadOnlyIfTheKeySignedIt) {
  const Signer signer("12345678");
  const std::string good = signer.sign("text");
  const auto complaint = [&](const std::string& text, const std::string& signature) {
    return complaint_of([&] { Manifest(text, signature, signer.key()); });
  };
  EXPECT_EQ(complaint("text", good), "none");
  EXPECT_EQ(complaint("text", replaced(good, "release\n", "release\r\n")), "none");
  EXPECT_THAT(complaint("text\n", good), HasSubstr("does not match"));
  EXPECT_THAT(complaint("text", replaced(good, "a release", "another")), HasSubstr("does not match"));
  EXPECT_THAT(complaint("text", Signer("12345678").sign("text")), HasSubstr("does not match"));
  EXPECT_THAT(complaint("text", Signer("87654321").sign("text")), HasSubstr("another key"));
  for (std::size_t size = 0; size < good.size() - 1; ++size) {
    EXPECT_THAT(complaint("text", good.substr(0, size)), HasSubstr("not in minisign's form")) << size;
  }
}

class Updating : public testing::Test {
 protected:
  Updates::Parts parts(bool daily) {
    return {.clock = clock,
            .check =
                [this](const std::stop_token& /*stop*/) {
                  ++checks;
                  return offline ? throw Failure(Code::failed, "Offline.") : std::string("2.0.0");
                },
            .install = [this](const std::stop_token& /*stop*/) { install(); },
            .on_change = [this] { ++changes; },
            .daily = daily,
            .pace = 1ms};
  }

  static Updates::Status once(const Updates& updates, Phase phase) {
    while (updates.status().phase != phase) std::this_thread::yield();
    return updates.status();
  }

  int checks_after(Duration passed, const Updates& updates, int expected) {
    clock.advance(passed);
    while (checks < expected) std::this_thread::yield();
    std::this_thread::sleep_for(20ms);
    once(updates, Phase::checked);
    return checks;
  }

  fakes::Clock clock;
  std::atomic<int> checks = 0;
  std::atomic<int> changes = 0;
  std::atomic<bool> offline = false;
  std::function<void()> install;
};

TEST_F(Updating, ChecksAtStartThenDailyAndAnHourAfterAFailure) {
  const Updates updates(parts(true));
  EXPECT_EQ(once(updates, Phase::checked).available, "2.0.0");
  EXPECT_EQ(checks_after(23h, updates, 1), 1);
  offline = true;
  EXPECT_EQ(checks_after(1h, updates, 2), 2);
  EXPECT_EQ(updates.status().trouble, "Offline.");
  EXPECT_EQ(updates.status().available, "2.0.0");
  offline = false;
  EXPECT_EQ(checks_after(1h, updates, 3), 3);
  EXPECT_EQ(updates.status().trouble, "");
}

TEST_F(Updating, WithoutTheDailyCheckItWaitsToBeAsked) {
  Updates updates(parts(false));
  updates.check();
  EXPECT_EQ(checks_after(48h, updates, 1), 1);
  EXPECT_EQ(checks_after(48h, updates, 1), 1);

  install = [] { fail(Code::failed, "The disk is full."); };
  updates.install();
  EXPECT_EQ(once(updates, Phase::checked).trouble, "The disk is full.");

  std::promise<void> downloaded;
  install = [&] { downloaded.get_future().wait(); };
  updates.install();
  updates.check();
  EXPECT_EQ(updates.status().phase, Phase::installing);
  downloaded.set_value();
  EXPECT_EQ(once(updates, Phase::restarting).trouble, "");
  EXPECT_EQ(checks, 1);
  EXPECT_GE(changes, 5);
}

}  // namespace
}  // namespace deskgate::setup
