#include "mcp/elicitation.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/failure.h"

namespace deskgate::mcp {
namespace {

using gate::ClientAnswer;

constexpr std::string_view kMethod = "elicitation/create";
constexpr std::string_view kInputKey = "approval";

// It has a field so that a yes is something that the user chose, not a client's way with an empty form.
json::object form(const gate::Question& question) {
  json::object schema{{"type", "object"}, {"required", json::array{"allow"}}};
  schema["properties"].emplace_object()["allow"] = {
      {"type", "boolean"}, {"title", "Allow once"}, {"default", false}};
  return {{"mode", "form"}, {"message", question.text}, {"requestedSchema", schema}};
}

ClientAnswer read_answer(const json::value& result) {
  const std::string_view action = text_of(member(result, "action"));
  const json::value& allow = member(member(result, "content"), "allow");
  if (action == "decline" || action == "cancel" || allow == false) return ClientAnswer::deny;
  return action == "accept" && allow == true ? ClientAnswer::allow : ClientAnswer::unavailable;
}

void check_room(std::size_t open) {
  if (open >= kMostQuestions)
    fail(Code::busy, "{} questions already wait for the user. Try again later.", open);
}

Failure expired() {
  return {Code::expired, "The user did not answer in time. Ask whether they are there."};
}

}  // namespace

bool can_prompt(const json::value& client_capabilities) {
  const json::object* modes = member(client_capabilities, "elicitation").if_object();
  return modes != nullptr && (modes->empty() || modes->contains("form"));
}

void check_answers(const Message& request) {
  const json::value* answers = request.params.if_contains("inputResponses");
  const auto is_result = [](const auto& answer) { return answer.value().is_object(); };
  if (answers != nullptr &&
      !(answers->is_object() && std::ranges::all_of(answers->get_object(), is_result))) {
    throw Error(Fault::invalid_params, "`inputResponses` must be an object of results.", request.id);
  }
}

ClientAnswer Prompts::ask(const gate::Question& question, const Send& send, const Clock& clock,
                          const std::stop_token& stop) {
  const Time deadline = clock.now() + question.patience;
  const std::string id = random_hex(16);
  std::unique_lock lock(mutex_);
  check_room(open_.size());
  const auto entry = open_.try_emplace(id).first;
  lock.unlock();
  send(request(kMethod, form(question), json::string(id)));

  lock.lock();
  // By the second, since this clock also counts the time that the machine sleeps.
  while (!entry->second && !stop.stop_requested() && clock.now() < deadline) {
    heard_.wait_for(lock, stop, 1s, [&] { return entry->second.has_value(); });
  }
  const std::optional<ClientAnswer> answer = open_.extract(entry).mapped();
  lock.unlock();
  if (!answer) send(request("notifications/cancelled", {{"requestId", id}}));
  if (clock.now() >= deadline) throw expired();
  return answer.value_or(ClientAnswer::deny);
}

void Prompts::hear(const Message& response) {
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(text_of(response.id));
  if (found != open_.end() && !found->second) found->second = read_answer(response.params);
  heard_.notify_all();
}

std::string Deferrals::add(Asked asked, Time now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(open_, [&](const auto& entry) { return entry.second.deadline <= now; });
  check_room(open_.size());
  return open_.emplace(random_hex(16), std::move(asked)).first->first;
}

std::optional<Deferrals::Asked> Deferrals::take(std::string_view state) {
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(state);
  return found != open_.end() ? std::optional(open_.extract(found).mapped()) : std::nullopt;
}

RoundTrip::RoundTrip(const Message& request, Deferrals& deferrals, const Clock& clock)
    : deferrals_(deferrals), clock_(clock) {
  const json::value& state = member(request.params, "requestState");
  if (state.is_null()) return;
  answered_ = deferrals.take(text_of(state));
  if (!answered_) {
    throw Error(Fault::invalid_params, "This `requestState` is unknown, or has been used. Nothing was done.",
                request.id);
  }
  const json::value& result = member(member(request.params, "inputResponses"), kInputKey);
  answer_ = read_answer(result);
  // The specification has a missing answer asked for again.
  if (result.is_null()) answered_.reset();
}

ClientAnswer RoundTrip::ask(const gate::Question& question) {
  if (const auto asked = std::exchange(answered_, std::nullopt)) {
    if (asked->deadline <= clock_.now()) throw expired();
    if (asked->fingerprint != question.fingerprint)
      fail(Code::stale, "The user was asked about another call.");
    return answer_;
  }
  const std::string state = deferrals_.add(
      {.fingerprint = question.fingerprint, .deadline = clock_.now() + question.patience}, clock_.now());
  input_required_ = {{"resultType", "input_required"}, {"requestState", state}};
  (*input_required_)["inputRequests"].emplace_object()[kInputKey] = {{"method", kMethod},
                                                                     {"params", form(question)}};
  return ClientAnswer::deferred;
}

}  // namespace deskgate::mcp
