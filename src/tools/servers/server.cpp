#include "tools/servers/server.h"

#include "base/finally.h"

namespace deskgate::tools::servers {
namespace {

using gate::ServerState;

constexpr Duration kBetweenLists = 20ms;

// A pause that doubles with each failure, and starts over after a run that outlasted it by far.
class Backoff {
 public:
  explicit Backoff(const Timing& timing) : timing_(timing) {}

  Duration after(Duration run) {
    if (run > 10 * pause_) pause_ = 0s;
    return pause_ = std::clamp(2 * pause_, timing_.first_pause, timing_.longest_pause);
  }

 private:
  const Timing& timing_;
  Duration pause_{};
};

std::optional<double> number_in(const json::value& value) {
  return value.is_number() ? std::optional(value.to_number<double>()) : std::nullopt;
}

}  // namespace

Server::Server(gate::ServerDefinition definition, const Parts& parts, Publish publish)
    : definition_(std::move(definition)), parts_(parts), publish_(std::move(publish)) {
  publish_(offers_, ServerState::starting, "");
  keeper_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
}

void Server::keep(const std::stop_token& stop) {
  Backoff backoff(parts_.timing);
  bool probe = true;
  while (!stop.stop_requested()) {
    std::optional<Link> link;
    const std::string keys = state_of_keys();
    std::optional<Time> opened;
    try {
      link.emplace(
          definition_, parts_, [this] { doubt(false); }, stop);
      link->client().open(probe ? parts_.timing.probe : 0s, parts_.timing.start, stop);
      opened = Time::clock::now();
      serve(*link, keys, stop);
    } catch (const std::exception& error) {
      // Some legacy servers exit at a first request that is not `initialize`.
      if (link && !opened) probe = !probe;
      const Duration run = opened ? Time::clock::now() - *opened : 0s;
      const std::string problem = link ? link->mask().apply(error.what()) : error.what();
      if (link) link->inbox().close({Code::failed, problem + " It is being restarted."});
      Lock lock(mutex_);
      link_ = nullptr;
      problem_ = problem;
      for_keeper_.wait(lock, [&] { return running_ == 0; });
      lock.unlock();
      link.reset();
      publish_(offers_, ServerState::down, problem);
      rest(backoff.after(run), keys, stop);
    }
  }
}

// Throws why the link is of no more use.
void Server::serve(Link& link, const std::string& keys, const std::stop_token& stop) {
  const Timing& timing = parts_.timing;
  Backoff backoff(timing);
  constexpr Time kNever = Time::max();
  Time listen_at = Time::clock::now();
  Time listened = listen_at;
  for (;;) {
    const Time now = Time::clock::now();
    if (listen_at == kNever && link.client().needs_listening())
      listen_at = now + backoff.after(now - listened - timing.tick);
    if (now >= listen_at) {
      listen_at = kNever;
      listened = now;
      if (link.client().needs_listening()) link.client().listen();
      doubt(false);
    }

    Lock lock(mutex_);
    const bool doubted = for_keeper_.wait_for(lock, stop, timing.tick, [&] { return doubts_ != cleared_; });
    // A server that does one thing at a time lists its tools when its call is done.
    const Duration usual = running_ > 0 ? definition_.timeout : timing.start;
    const Duration patience = std::exchange(may_hang_, false) ? timing.pulse : usual;
    lock.unlock();
    if (const std::optional<Failure> why = link.inbox().closed()) throw Failure(*why);
    if (stop.stop_requested()) fail(Code::stopped, "deskgate is stopping.");
    if (state_of_keys() != keys) fail(Code::failed, "One of its keys has changed.");
    if (doubted) refresh(link, patience, stop);
  }
}

void Server::refresh(Link& link, Duration patience, const std::stop_token& stop) {
  Lock lock(mutex_);
  const std::uint64_t doubts = doubts_;
  lock.unlock();
  json::value listed = link.client().list_tools(patience, stop);
  const Time received = Time::clock::now();
  link.mask(listed);
  Offers offers = offers_of(definition_, listed.get_array());
  for (const auto& [name, offer] : offers.tools) parts_.rulebook.define(name, offer->spec.fingerprint);
  publish_(offers, ServerState::running, "");

  lock.lock();
  offers_ = std::move(offers);
  link_ = &link;
  cleared_ = doubts;
  problem_.clear();
  for_calls_.notify_all();
  // A server that announces changes without end gets a quarter of the time for them.
  const Duration pause = kBetweenLists + 3 * (Time::clock::now() - received);
  for_keeper_.wait_for(lock, stop, pause, [] { return false; });
}

void Server::rest(Duration pause, const std::string& keys, const std::stop_token& stop) {
  const Timing& timing = parts_.timing;
  const Time start = Time::clock::now();
  while (!stop.stop_requested() && state_of_keys() == keys) {
    Lock lock(mutex_);
    const Duration left =
        (waiting_ > 0 ? std::min(pause, timing.pause_for_call) : pause) - (Time::clock::now() - start);
    if (left <= 0s) return;
    for_keeper_.wait_for(lock, stop, std::min(left, timing.tick), [] { return false; });
  }
}

std::string Server::state_of_keys() const try {
  std::string state;
  if (definition_.saved_keys.empty()) return state;
  for (const gate::SavedKey& key : parts_.keys.all()) {
    if (std::ranges::count(definition_.saved_keys, key.name) > 0) state += key.secret_id;
  }
  return state;
} catch (const Failure& unreadable) {
  return unreadable.what();
}

// Listing the tools is also the sign of life that every server can give.
void Server::doubt(bool its_health) {
  const std::scoped_lock lock(mutex_);
  ++doubts_;
  may_hang_ = may_hang_ || its_health;
  for_keeper_.notify_all();
}

api::Result Server::call(const Offer& offer, const json::value& arguments, const gate::Permit& permit) {
  Link& link = enter(offer, permit);
  const Finally leave([&] {
    const std::scoped_lock lock(mutex_);
    if (--running_ == 0 && link_ == nullptr) for_keeper_.notify_all();
  });
  const auto in_words = [&](const Failure& failure) {
    const std::string what = link.mask().apply(failure.what());
    return Failure(failure.code(),
                   fmt::format("The call to the server {} failed. {}", definition_.name, what),
                   failure.effect());
  };
  try {
    return send(link, offer, arguments, permit);
  } catch (const mcp::Refusal& refusal) {
    throw in_words(refusal);
  } catch (const Failure& failure) {
    const std::optional<Failure> interruption = permit.interruption();
    Lock lock(mutex_);
    // A server that is busy with another call is not restarted for one that was cancelled.
    const bool excused = interruption && running_ > 1;
    lock.unlock();
    if (!excused) doubt(true);
    throw interruption ? Failure(interruption->code(), interruption->what(), failure.effect())
                       : in_words(failure);
  }
}

Link& Server::enter(const Offer& offer, const gate::Permit& permit) {
  Lock lock(mutex_);
  const std::uint64_t doubts = doubts_;
  ++waiting_;
  const bool ready = for_calls_.wait_for(lock, permit.stop(), parts_.timing.ready,
                                         [&] { return link_ != nullptr && cleared_ >= doubts; });
  --waiting_;
  permit.check();
  if (!ready) {
    fail(Code::unresponsive, "The server {} is not ready. {} Try later; the user can see `deskgate servers`.",
         definition_.name, problem_.empty() ? "It is slow to list its tools." : problem_);
  }
  const auto now = offers_.tools.find(offer.spec.name);
  if (now == offers_.tools.end() || now->second->spec.fingerprint != offer.spec.fingerprint) {
    fail(Code::stale, "The server {} has changed this tool. List the tools again.", definition_.name);
  }
  ++running_;
  return *link_;
}

api::Result Server::send(Link& link, const Offer& offer, const json::value& arguments,
                         const gate::Permit& permit) {
  const auto report = [&](const json::object& step) {
    permit.progress(link.mask().apply(std::string(mcp::text_of(step.at("message")))),
                    {.done = number_in(step.at("progress")), .total = number_in(step.at("total"))});
  };
  json::value result =
      link.client().call(offer.definition, arguments, definition_.timeout, permit.stop(), report);
  link.mask(result);
  return result_from(std::move(result.get_object()));
}

}  // namespace deskgate::tools::servers
