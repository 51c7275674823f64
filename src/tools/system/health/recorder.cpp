#include "tools/system/health/recorder.h"

#include <cmath>
#include <map>

#include "api/system.h"
#include "base/text.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

struct Moment {
  Moment(Sensors& sensors, Processes& processes) : vitals(sensors.vitals()), census(processes) {}

  Vitals vitals;
  Census census;
  // By pid and start.
  std::map<std::pair<Pid, double>, std::uint64_t> disk_bytes;
};

template <class Amount>
std::vector<Culprit> culprits(const Census& census, Amount amount_of) {
  constexpr std::size_t kNamed = 3;
  std::vector<Culprit> all;
  for (const Census::Member& member : census.members()) {
    if (const auto amount = static_cast<std::int64_t>(amount_of(member)); amount > 0)
      all.push_back({member.name, member.pid, amount});
  }
  sort_largest_first(all, &Culprit::amount);
  all.resize(std::min(all.size(), kNamed));
  return all;
}

// Only a process that ran can have used a disk, which spares a read for most of them.
void count_disk_bytes(Moment& now, const Moment* before, Processes& processes) {
  for (const Census::Member& member : now.census.members()) {
    if (member.kernel) continue;
    const std::pair key(member.pid, member.started);
    const bool slept = before != nullptr && member.cores == 0 && before->disk_bytes.contains(key);
    now.disk_bytes[key] = slept ? before->disk_bytes.at(key) : processes.disk_bytes(member.pid);
  }
}

Sample sample_between(Moment& before, Moment& now, std::int64_t second) {
  const auto rate = [&](std::uint64_t earlier, std::uint64_t later) {
    return std::llround(static_cast<double>(later - std::min(earlier, later)) / now.census.window());
  };
  const auto disk_rate = [&](const Process& one) {
    return rate(before.disk_bytes[{one.pid, one.started}], now.disk_bytes[{one.pid, one.started}]);
  };
  const Vitals& vitals = now.vitals;
  return {
      second,
      {Reading{percent(vitals.cpu_busy - before.vitals.cpu_busy, vitals.cpu_total - before.vitals.cpu_total),
               culprits(now.census, [](const Census::Member& one) { return percent(one.cores, 1); })},
       Reading{percent(static_cast<double>(vitals.memory - vitals.memory_available),
                       static_cast<double>(vitals.memory)),
               culprits(now.census, [](const Process& one) { return one.memory; })},
       Reading{rate(before.vitals.disk_bytes, vitals.disk_bytes), culprits(now.census, disk_rate)}}};
}

// Why the work failed, or nothing.
std::string trouble_in(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const Failure& failure) {
    return failure.what();
  }
}

}  // namespace

Recorder::Recorder(const Parts& parts) : parts_(parts) {
  for (const Recording& recording : list()) {
    if (recording.course == Course::running) parts_.recordings.end(recording.id, Course::interrupted);
  }
}

std::int64_t Recorder::start(const std::string& origin, std::int64_t seconds,
                             const std::stop_token& withdrawn) {
  const std::scoped_lock lock(mutex_);
  require_idle();
  const std::vector<Recording> earlier = list();
  for (std::size_t old = kMostKept - 1; old < earlier.size(); ++old) parts_.recordings.erase(earlier[old].id);

  Recording recording{.started = date_now(), .origin = origin, .planned_seconds = seconds};
  const std::int64_t entry = parts_.history.add({.origin = origin,
                                                 .tool = std::string(api::StartRecording::about.name),
                                                 .title = "Recorded the machine's health",
                                                 .target = "For " + duration_text(seconds),
                                                 .outcome = "Started"});
  running_ = recording.id = parts_.recordings.begin(recording);
  asked_to_stop_ = false;
  thread_ = std::jthread([this, recording, entry, withdrawn](const std::stop_token& own) {
    std::stop_source either;
    const std::stop_callback on_own(own, [&] { either.request_stop(); });
    const std::stop_callback on_withdrawal(withdrawn, [&] {
      asked_to_stop_ = true;
      either.request_stop();
    });
    Course course = Course::interrupted;
    std::string outcome = trouble_in([&] { course = record(recording, either.get_token()); });
    outcome += trouble_in([&] { parts_.recordings.end(recording.id, course); });
    if (outcome.empty()) outcome = fmt::format("Recording {} {}", recording.id, name_of(course));
    gate::try_to_conclude(parts_.history, entry, outcome);
    running_ = 0;
  });
  return recording.id;
}

Course Recorder::record(const Recording& recording, const std::stop_token& stop) const {
  Moment before(parts_.sensors, parts_.processes);
  count_disk_bytes(before, nullptr, parts_.processes);
  const double start = before.census.taken();
  const auto planned = static_cast<double>(recording.planned_seconds);
  const double interval = in_seconds(interval_for(recording.planned_seconds));
  for (double elapsed = 0; elapsed < planned;) {
    // The last step takes up what is left, so that none is too short to measure.
    const std::chrono::duration<double> step(planned - elapsed < 1.5 * interval ? planned - elapsed
                                                                                : interval);
    if (!rest(std::chrono::ceil<Duration>(step), stop))
      return asked_to_stop_ ? Course::stopped : Course::interrupted;
    Moment now(parts_.sensors, parts_.processes);
    now.census.compare_with(before.census);
    count_disk_bytes(now, &before, parts_.processes);
    elapsed = now.census.taken() - start;
    parts_.recordings.append(recording.id, sample_between(before, now, std::llround(elapsed)));
    before = std::move(now);
  }
  return Course::finished;
}

void Recorder::stop(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  if (running_ != id) return;
  asked_to_stop_ = true;
  thread_ = {};
}

void Recorder::erase(std::int64_t id) {
  if (running_ == id) require_idle();
  parts_.recordings.erase(id);
}

std::optional<std::int64_t> Recorder::running() const {
  const std::int64_t id = running_;
  return id != 0 ? std::optional(id) : std::nullopt;
}

void Recorder::require_idle() const {
  if (const auto id = running())
    fail(Code::busy, "Recording {} is running. Wait for it, or use stop_recording.", *id);
}

json::object Recorder::summary(std::int64_t id) const {
  const std::vector<Recording> all = list();
  const auto found = std::ranges::find(all, id, &Recording::id);
  if (found == all.end()) fail(Code::not_found, "There is no recording {}. Leave out id for the list.", id);
  return summarise(*found, samples(id));
}

Duration Recorder::interval_for(std::int64_t seconds) const {
  constexpr std::int64_t kMostSamples = 3'600;
  return std::max<Duration>(parts_.interval, std::chrono::seconds(seconds / kMostSamples));
}

void add_recording_tools(gate::Toolbox& toolbox, Recorder& recorder) {
  add_read<api::GetRecording>(toolbox, [&recorder](const api::GetRecording& args, auto&) {
    if (args.id) return recorder.summary(*args.id);
    json::object report;
    put_list(report, "recordings", recorder.list(), Recorder::kMostKept,
             [](const Recording& one) { return describe(one); });
    return report;
  });
  toolbox.add<api::StartRecording>([&recorder](const api::StartRecording& args, gate::Inquiry& inquiry) {
    inquiry.target = duration_text(args.seconds);
    recorder.require_idle();
    const auto interval = std::chrono::ceil<std::chrono::seconds>(recorder.interval_for(args.seconds));
    return gate::Plan{
        .notice =
            {.title = "Record the machine's health for " + inquiry.target,
             .icon = "media-record",
             .facts = {{"Metrics",
                        "CPU, memory and disk activity, with the names of the processes that use the most"},
                       {"Every", duration_text(interval.count())}},
             .note =
                 "Nothing on the screen is recorded. Agents can read the recording, and the panel draws it."},
        .run = [&recorder, seconds = args.seconds](gate::Permit permit) {
          const std::int64_t id =
              recorder.start(permit.session().caller().name, seconds, permit.session().stopped());
          return api::Result::of({{"id", id}, {"planned_seconds", seconds}});
        }};
  });
  toolbox.add<api::StopRecording>([&recorder](const api::StopRecording& /*args*/, gate::Inquiry& inquiry) {
    const std::optional<std::int64_t> id = recorder.running();
    if (!id) fail(Code::not_found, "No recording is running. get_recording lists the finished ones.");
    inquiry.target = fmt::format("Recording {}", *id);
    const Recording recording = recorder.list().front();
    return gate::Plan{
        .notice = {.title = "Stop recording the machine's health",
                   .target = inquiry.target,
                   .icon = "media-playback-stop",
                   .facts = {{"Metrics", "CPU, memory and disk activity"},
                             {"Recorded", fmt::format("{} of {}", duration_text(recording.recorded_seconds),
                                                      duration_text(recording.planned_seconds))},
                             {"Started by", recording.origin}},
                   .note = "What it has recorded is kept."},
        .recheck =
            [&recorder, id] {
              if (recorder.running() != id)
                fail(Code::stale, "Recording {} ended while the card was open.", *id);
            },
        .run =
            [&recorder, id](gate::Permit /*permit*/) {
              recorder.stop(*id);
              return api::Result::of(recorder.summary(*id));
            }};
  });
}

}  // namespace deskgate::tools::system
