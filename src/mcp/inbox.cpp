#include "mcp/inbox.h"

#include "base/text.h"
#include "mcp/batch.h"
#include "mcp/versions.h"

namespace deskgate::mcp {
namespace {

// What answers no request is read at 4 MB or 4,000 messages a second, after a burst of two whole answers.
constexpr Duration kTimeOfByte = 250ns;
constexpr std::size_t kBytesOfMessage = 1000;
constexpr Duration kBurst = kTimeOfByte * static_cast<int>(2 * kMostAnswerBytes);
constexpr std::size_t kMostUnreportedSteps = 64;
constexpr std::size_t kMostStepBytes = 20'000;

Duration time_of(std::size_t bytes) {
  return kTimeOfByte * static_cast<Duration::rep>(bytes);
}

}  // namespace

void Inbox::count(std::size_t bytes) {
  std::unique_lock lock(mutex_);
  const Time now = Time::clock::now();
  paid_until_ = std::max(paid_until_, now) + time_of(bytes);
  const Time resume = paid_until_ - kBurst;
  if (resume > now) closing_.wait_until(lock, resume, [&] { return closed_.has_value(); });
}

std::string Inbox::hear(std::string_view text) try {
  if (!is_batch(text)) return hear_one(text);
  count(kBytesOfMessage);
  std::vector<std::string> replies;
  for (const std::string& message : split_batch(text)) replies.push_back(hear_one(message));
  std::erase(replies, "");
  return batch_of(replies);
} catch (const Error&) {
  // A log line such as "[info] ready".
  return "";
}

std::string Inbox::hear_one(std::string_view text) try {
  count(kBytesOfMessage);
  // Many servers print a banner or a log line where only messages belong.
  if (!trim(text).starts_with('{')) return "";
  Message message = parse(text);
  if (message.is_request()) {
    if (message.method == "ping") return response(message.id, {});
    return response(Error(Fault::method_not_found, "deskgate offers servers nothing.", message.id));
  }
  // What changed before a subscription began was never announced.
  if (message.method == kToolsChanged || message.method == kSubscribed) changed_();
  take(std::move(message), text.size());
  return "";
} catch (const Error& error) {
  reject(error);
  return "";
}

void Inbox::take(Message message, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const bool is_progress = message.method == "notifications/progress";
  Slot* slot = slot_of(is_progress ? member(message.params, "progressToken") : message.id);
  if (slot == nullptr || slot->response) return;
  if (is_progress) {
    if (slot->progress.size() == kMostUnreportedSteps) slot->progress.pop_front();
    const json::object& step = message.params;
    slot->progress.push_back({{"progress", member(step, "progress").is_number() ? step.at("progress") : 0},
                              {"total", member(step, "total").is_number() ? step.at("total") : nullptr},
                              {"message", text_of(member(step, "message")).substr(0, kMostStepBytes)}});
  } else {
    paid_until_ -= time_of(bytes + kBytesOfMessage);
    slot->response = std::move(message);
  }
  slot->filled.notify_all();
}

void Inbox::reject(const Error& error) {
  if (!error.id.is_int64()) return;
  lose(error.id.get_int64(),
       {Code::failed, fmt::format("Its answer cannot be read. {}", error.what()), Effect::unknown});
}

void Inbox::lose(RequestId id, const Failure& why) {
  const std::scoped_lock lock(mutex_);
  Slot* slot = slot_of(id);
  if (slot == nullptr || slot->failure) return;
  slot->failure = why;
  slot->filled.notify_all();
}

void Inbox::close(const Failure& why) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  closed_ = why;
  for (auto& [id, slot] : slots_) {
    if (!slot.failure) slot.failure.emplace(why.code(), why.what(), Effect::unknown);
    slot.filled.notify_all();
  }
  closing_.notify_all();
  lock.unlock();
  changed_();
}

RequestId Inbox::expect() {
  const std::scoped_lock lock(mutex_);
  if (closed_) throw Failure(closed_->code(), closed_->what());
  return slots_.try_emplace(++last_id_).first->first;
}

Message Inbox::await(RequestId id, Duration patience, const std::stop_token& stop,
                     const OnProgress& progress) {
  const Time deadline = Time::clock::now() + patience;
  std::unique_lock lock(mutex_);
  Slot& slot = slots_.at(id);
  const auto has_news = [&] { return slot.response || slot.failure || !slot.progress.empty(); };
  do {
    slot.filled.wait_until(lock, stop, deadline, has_news);
    std::optional<Message> answer = std::move(slot.response);
    const std::optional<Failure> failure = slot.failure;
    const std::deque<json::object> steps = std::exchange(slot.progress, {});
    lock.unlock();
    for (const json::object& step : steps) progress(step);
    if (answer) return std::move(*answer);
    if (failure) throw Failure(*failure);
    if (stop.stop_requested()) throw Failure(Code::stopped, "The call was cancelled.", Effect::unknown);
    lock.lock();
  } while (Time::clock::now() < deadline);
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(patience).count();
  throw Failure(Code::timeout, fmt::format("It gave no answer in {} s.", seconds), Effect::unknown);
}

bool Inbox::is_over(RequestId id) const {
  const std::scoped_lock lock(mutex_);
  return slots_.at(id).response || slots_.at(id).failure;
}

void Inbox::forget(RequestId id) {
  const std::scoped_lock lock(mutex_);
  slots_.erase(id);
}

std::optional<Failure> Inbox::closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

Inbox::Slot* Inbox::slot_of(const json::value& id) {
  const auto found = id.is_int64() ? slots_.find(id.get_int64()) : slots_.end();
  return found != slots_.end() ? &found->second : nullptr;
}

}  // namespace deskgate::mcp
