// Random sequences of all that agents and the user can do, on the real gate and its real threads. A ledger
// that knows nothing of the gate's code keeps what the user has allowed.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "fakes/probes.h"

namespace deskgate::gate {
namespace {

class Scenario : fakes::Probes {
 public:
  explicit Scenario(unsigned seed) : random_(seed) {
    user.answers(std::nullopt);
    work = [this](const Permit& /*permit*/, const std::string& number) { ran(std::stoul(number)); };
    for (const Caller& who : {caller("one"), caller("two"), Caller()}) {
      live_.insert(live_.end(), {sessions.open(who), sessions.open(who)});
    }
  }

  // Returns how many calls ran.
  int play(int steps) {
    using Step = void (Scenario::*)();
    constexpr std::array<Step, 9> kSteps{&Scenario::request, &Scenario::answer, &Scenario::click_in_vain,
                                         &Scenario::cancel,  &Scenario::stop,   &Scenario::pause,
                                         &Scenario::forget,  &Scenario::lock,   &Scenario::pass_time};
    std::discrete_distribution<std::size_t> weights{40, 30, 6, 4, 2, 2, 3, 1, 2};
    for (; steps > 0; --steps) {
      std::invoke(kSteps.at(weights(random_)), this);
      settle();
    }
    change(change::Pause{});
    check_replies();
    return runs;
  }

 private:
  struct Attempt {
    std::shared_ptr<Session> session;
    std::string tool;
    std::string subject;
    std::stop_source cancel;
    std::shared_future<api::Reply> reply;
    // The last step that the call has seen and still waits after.
    std::atomic<int> waits_at = -1;
    bool allowed = false;
    bool void_now = false;
    int runs = 0;

    bool over() const { return reply.wait_for(0s) == std::future_status::ready; }
    CallerId caller() const { return session->caller().id; }
  };

  template <class List>
  auto& pick(List& list) {
    return list[random_() % list.size()];
  }

  void request() {
    static constexpr std::array kTools{"read", "app", "app", "tool", "action", "command", "key"};
    const std::scoped_lock lock(ledger_);
    Attempt& attempt = attempts_.emplace_back();
    attempt.session = pick(live_);
    attempt.tool = pick(kTools);
    const std::string target = random_() % 2 == 0 ? "editor" : "mail";
    attempt.subject = attempt.tool == "app" ? "app:" + target : "tool:" + attempt.tool;
    attempt.reply = start({.tool = attempt.tool,
                           .arguments = {{"target", target}, {"text", std::to_string(attempts_.size() - 1)}},
                           .session = attempt.session,
                           .cancel = attempt.cancel.get_token(),
                           .progress = [&](auto...) { attempt.waits_at = step_.load(); }});
  }

  void answer() {
    const std::optional<Card> card = user.card();
    if (!card) return;
    const Answer answer = pick(card->verdict.answers);
    const std::scoped_lock lock(ledger_);
    for (const Notice::Detail& detail : card->notice.details) {
      Attempt& attempt = attempts_.at(std::stoul(detail.text));
      attempt.allowed = allows(answer);
      attempt.void_now = attempt.void_now || !allows(answer);
      if (allows(answer)) stopped_.erase(attempt.caller());
      if (answer == Answer::session)
        for_session_[{attempt.session->id(), attempt.subject}] = clock.now() + 12h;
      if (answer == Answer::always || answer == Answer::always_deny)
        kept_[{attempt.caller(), attempt.subject}] = answer;
    }
    approvals.answer(card->id, answer, Proof::person);
  }

  // An impostor's click, or a real one on a card that has gone.
  void click_in_vain() {
    std::vector<Card> cards = user.cards();
    if (cards.empty()) return;
    const CardId id = pick(cards).id;
    const bool in_front = user.card().value_or(Card()).id == id;
    approvals.answer(id, Answer::allow_once, in_front ? Proof::none : Proof::person);
  }

  void cancel() {
    if (attempts_.empty()) return;
    Attempt& attempt =
        attempts_.at(attempts_.size() - 1 - random_() % std::min<std::size_t>(attempts_.size(), 5));
    const std::scoped_lock lock(ledger_);
    attempt.void_now = true;
    attempt.cancel.request_stop();
  }

  void stop() {
    std::shared_ptr<Session>& one = pick(live_);
    const std::scoped_lock lock(ledger_);
    for (Attempt& attempt : attempts_) attempt.void_now = attempt.void_now || attempt.session == one;
    stopped_.insert(one->caller().id);
    controls.stop(one->id());
    one = sessions.open(one->caller());
  }

  void pause() {
    change(change::Pause{true});
    request();
    std::unique_lock lock(ledger_);
    for (Attempt& attempt : attempts_) attempt.void_now = true;
    lock.unlock();
    attempts_.back().reply.wait();
    change(change::Pause{false});
  }

  void forget() {
    const std::scoped_lock lock(ledger_);
    if (kept_.empty()) return;
    const auto one = kept_.extract(std::next(kept_.begin(), static_cast<int>(random_() % kept_.size())));
    change(change::Forget{one.key().first, one.key().second});
  }

  void lock() {
    const std::scoped_lock lock(ledger_);
    for_session_.clear();
    controls.drop_session_grants();
  }

  void pass_time() {
    static constexpr std::array<Duration, 3> kSpans{61s, 301s, 7h};
    clock.advance(pick(kSpans));
  }

  // Until every call has ended or still waits, and no more end. A call reports each time that it looks anew.
  void settle() {
    const auto ended = [&] { return std::ranges::count_if(attempts_, &Attempt::over); };
    for (int quiet = 0; quiet < 3;) {
      const auto before = ended();
      const int step = ++step_;
      approvals.reconsider();
      ASSERT_TRUE(fakes::eventually([&] {
        return std::ranges::all_of(attempts_,
                                   [&](const Attempt& each) { return each.waits_at == step || each.over(); });
      }));
      quiet = ended() == before ? quiet + 1 : 0;
    }
  }

  void ran(std::size_t number) {
    const std::scoped_lock lock(ledger_);
    Attempt& attempt = attempts_.at(number);
    ++attempt.runs;
    const auto kept = kept_.find({attempt.caller(), attempt.subject});
    const bool denied = kept != kept_.end() && kept->second == Answer::always_deny;
    const bool standing = (attempt.tool == "read" && attempt.session->caller().identified()) ||
                          kept != kept_.end() ||
                          clock.now() < for_session_[{attempt.session->id(), attempt.subject}];
    EXPECT_FALSE(attempt.void_now || denied) << "Call " << number << " ran against the user's will";
    EXPECT_TRUE(attempt.allowed || (standing && !stopped_.contains(attempt.caller())))
        << "Nothing covers call " << number;
  }

  void check_replies() {
    std::multiset<std::string> expected;
    for (const Attempt& attempt : attempts_) {
      const std::string outcome = fakes::outcome_of(attempt.reply.get());
      EXPECT_EQ(attempt.runs, outcome == "ok" ? 1 : 0);
      const std::string call = fmt::format("{} {} ", attempt.session->id().substr(0, 8), attempt.tool);
      expected.insert(call + outcome);
      if (outcome == "ok" && attempt.tool != "read") expected.insert(call + "started");
    }
    std::multiset<std::string> logged;
    for (const json::object& line : log.lines()) {
      const auto text = [&](const char* field) { return line.at(field).as_string().c_str(); };
      if (line.at("caller") != "The user")
        logged.insert(fmt::format("{} {} {}", text("session"), text("tool"), text("outcome")));
    }
    EXPECT_EQ(logged, expected);
    EXPECT_EQ(user.card(), std::nullopt);
  }

  std::mt19937 random_;
  std::atomic<int> step_ = 0;
  std::vector<std::shared_ptr<Session>> live_;
  std::mutex ledger_;
  std::map<std::pair<std::string, std::string>, Time> for_session_;
  std::map<std::pair<CallerId, std::string>, Answer> kept_;
  std::set<CallerId> stopped_;
  std::deque<Attempt> attempts_;
};

TEST(AnySequence, RunsOnlyWhatTheUserCoveredAndOnceAndOnTheRecord) {
  int runs = 0;
  for (unsigned seed = 1; seed <= 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    runs += Scenario(seed).play(120);
  }
  EXPECT_GT(runs, 100);
}

}  // namespace
}  // namespace deskgate::gate
