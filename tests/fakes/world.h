// A real gate and a real store in memory, around a scripted user. Link it with TESTS_USE fakes.
//
//   fakes::World world;
//   world.toolbox.add<api::Echo>(plan_echo);
//   world.user.answers(gate::Answer::allow_once);
//   EXPECT_EQ(fakes::text_of(world.call("echo", R"({"text": "hi"})")), "hi");
//   EXPECT_EQ(world.user.cards().at(0).notice.title, "Echo");
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "gate/controls.h"
#include "store/state.h"

namespace deskgate::fakes {

class Clock : public deskgate::Clock {
 public:
  Time now() const override { return now_; }
  void advance(Duration by) { now_ = now_.load() + by; }

 private:
  std::atomic<Time> now_{Time() + 1h};
};

// Sees every card, and answers on a thread of their own.
class User : public gate::Presenter {
 public:
  using Script = std::function<std::optional<gate::Answer>(const gate::Card&)>;

  explicit User(gate::Approvals& approvals);
  ~User() override;

  // For each card from now on. With no answer the card stays up. Until told otherwise, the user says no.
  void answers(std::optional<gate::Answer> answer);
  void follows(Script script);

  // Waits until a card is up, for which `matches` holds. Throws if none comes.
  gate::Card wait_for_card(const std::function<bool(const gate::Card&)>& matches = {});
  std::optional<gate::Card> card() const;
  // Each card so far, as it was first shown.
  std::vector<gate::Card> cards() const;

  void present(const std::optional<gate::Card>& card) override;

 private:
  void watch(const std::stop_token& stop);

  gate::Approvals& approvals_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Script script_;
  std::optional<gate::Card> card_;
  std::vector<gate::Card> cards_;
  std::deque<std::pair<gate::Card, Script>> due_;
  std::jthread thread_;
};

// The password is right, unless `check` is set and throws.
struct Password : gate::Authenticator {
  std::function<void(const std::stop_token&)> check;
  std::atomic<int> asked = 0;
  void confirm(const std::string& reason, const std::stop_token& stop, Duration patience) override;
};

class Log : public gate::AuditLog {
 public:
  // How many more lines fit.
  std::atomic<int> room = 1'000'000;
  std::vector<json::object> lines() const;
  void write(json::object record) override;

 private:
  mutable std::mutex mutex_;
  std::vector<json::object> lines_;
};

struct Vault : gate::Vault {
  std::map<std::string, std::string> values;
  bool locked = false;
  void store(const std::string& id, const std::string& label, const std::string& value) override;
  std::string lookup(const std::string& id, const std::stop_token& stop) override;
  void erase(const std::string& id) override;
};

struct World {
  static constexpr std::string_view kLocalToken = "local-token";

  World();
  ~World();

  // Issues a token under that name.
  gate::Caller caller(const std::string& name);
  // As the caller `local`, in `session`, unless another is given.
  api::Reply call(const std::string& tool, std::string_view arguments = "{}",
                  const std::shared_ptr<gate::Session>& as = nullptr);
  // The same on another thread. What `call` leaves out is filled in.
  std::future<api::Reply> start(gate::Call call);

  Clock clock;
  Password password;
  Log log;
  Vault vault;
  store::State state{store::Database::kInMemory, kLocalToken};
  gate::Keys keys{state.keys, vault};
  gate::Toolbox toolbox;
  gate::Approvals approvals{clock, password};
  gate::Sessions sessions{clock};
  gate::Gate gate{clock, toolbox, approvals, state.rules, log, {}};
  gate::Controls controls{
      {clock, toolbox, gate, approvals, sessions, state.rules, state.tokens, keys, state.history, log}};
  User user{approvals};
  std::shared_ptr<gate::Session> session;
};

// A result's text, or "code: message".
std::string text_of(const api::Reply& reply);
// "ok", or the failure's code.
std::string outcome_of(const api::Reply& reply);
// "code: message" of the failure that `work` throws, or "ok".
std::string failure_of(const std::function<void()>& work);
// Waits, with a generous limit, until `holds`. False if it never did.
bool eventually(const std::function<bool()>& holds);

std::string contents_of(const std::filesystem::path& file);

// A fresh folder, which is removed with all that it holds.
struct Folder {
  Folder();
  Folder(const Folder&) = delete;
  ~Folder();
  std::filesystem::path path;
};

}  // namespace deskgate::fakes
