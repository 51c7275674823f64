#include "fakes/world.h"

#include <fstream>
#include <sstream>

#include "base/bytes.h"

namespace deskgate::fakes {
namespace {

constexpr Duration kPatience = 30s;

void check_unlocked(const Vault& vault) {
  if (vault.locked) fail(Code::failed, "The keyring is locked.");
}

}  // namespace

User::User(gate::Approvals& approvals)
    : approvals_(approvals),
      script_([](const gate::Card& card) { return card.verdict.answers.front(); }),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {
  approvals_.present_on(this);
}

User::~User() {
  approvals_.present_on(nullptr);
}

void User::answers(std::optional<gate::Answer> answer) {
  follows([answer](const gate::Card& /*card*/) { return answer; });
}

void User::follows(Script script) {
  const std::scoped_lock lock(mutex_);
  script_ = std::move(script);
}

gate::Card User::wait_for_card(const std::function<bool(const gate::Card&)>& matches) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, kPatience, [&] { return card_ && (!matches || matches(*card_)); })) {
    throw std::runtime_error("The card never came");
  }
  return *card_;
}

std::optional<gate::Card> User::card() const {
  const std::scoped_lock lock(mutex_);
  return card_;
}

std::vector<gate::Card> User::cards() const {
  const std::scoped_lock lock(mutex_);
  return cards_;
}

void User::present(const std::optional<gate::Card>& card) {
  const std::scoped_lock lock(mutex_);
  card_ = card;
  if (card && (cards_.empty() || cards_.back().id != card->id)) {
    cards_.push_back(*card);
    due_.emplace_back(*card, script_);
  }
  changed_.notify_all();
}

void User::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !due_.empty(); })) {
    const auto [card, script] = std::move(due_.front());
    due_.pop_front();
    lock.unlock();
    if (const auto answer = script(card)) approvals_.answer(card.id, *answer, gate::Proof::person);
    lock.lock();
  }
}

void Password::confirm(const std::string& /*reason*/, const std::stop_token& stop, Duration /*patience*/) {
  ++asked;
  if (check) check(stop);
}

std::vector<json::object> Log::lines() const {
  const std::scoped_lock lock(mutex_);
  return lines_;
}

void Log::write(json::object record) {
  const std::scoped_lock lock(mutex_);
  if (room == 0) fail(Code::failed, "The audit log cannot be written.");
  --room;
  lines_.push_back(std::move(record));
}

void Vault::store(const std::string& id, const std::string& /*label*/, const std::string& value) {
  check_unlocked(*this);
  values[id] = value;
}

std::string Vault::lookup(const std::string& id, const std::stop_token& /*stop*/) {
  check_unlocked(*this);
  return values.at(id);
}

void Vault::erase(const std::string& id) {
  check_unlocked(*this);
  values.erase(id);
}

World::World() : session(sessions.open(*state.tokens.caller_of(kLocalToken))) {}

World::~World() = default;

gate::Caller World::caller(const std::string& name) {
  return *state.tokens.caller_of(controls.issue_token(name));
}

api::Reply World::call(const std::string& tool, std::string_view arguments,
                       const std::shared_ptr<gate::Session>& as) {
  return gate.call({.tool = tool, .arguments = parse_json(arguments), .session = as ? as : session});
}

std::future<api::Reply> World::start(gate::Call call) {
  if (call.arguments.is_null()) call.arguments.emplace_object();
  if (!call.session) call.session = session;
  return std::async(std::launch::async, [this, call = std::move(call)] { return gate.call(call); });
}

std::string text_of(const api::Reply& reply) {
  const auto* failure = std::get_if<Failure>(&reply);
  return failure != nullptr ? fmt::format("{}: {}", name_of(failure->code()), failure->what())
                            : std::get<api::Result>(reply).text;
}

std::string outcome_of(const api::Reply& reply) {
  const auto* failure = std::get_if<Failure>(&reply);
  return std::string(failure != nullptr ? name_of(failure->code()) : "ok");
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return text_of(failure);
  }
  return "ok";
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(200us);
  }
  return true;
}

std::string contents_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

Folder::Folder() : path(std::filesystem::temp_directory_path() / ("deskgate-test-" + random_hex(8))) {
  std::filesystem::create_directory(path);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace deskgate::fakes
