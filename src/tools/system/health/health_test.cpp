#include "tools/system/health/health.h"

#include "fakes/processes.h"
#include "fakes/reports.h"
#include "platform/linux/recordings/recordings.h"
#include "tools/system/health/recorder.h"

namespace deskgate::tools::system {
namespace {

using fakes::columns;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

struct Dials : Sensors {
  Vitals now{.cores = 2, .memory = 1000, .memory_available = 600};
  double busy = 25;
  bool broken = false;
  std::vector<Battery> cells;
  std::vector<Temperature> heat;
  std::map<std::string, std::optional<Space>> spaces{{"/", Space{100, 10, 80}}, {"/closed", std::nullopt}};

  Vitals vitals() override {
    if (broken) fail(Code::failed, "The disk is full.");
    now.cpu_busy += busy;
    now.cpu_total += 100;
    now.disk_bytes += 1000;
    return now;
  }
  std::vector<Battery> batteries() override { return cells; }
  std::vector<Temperature> temperatures() override { return heat; }
  std::vector<std::string> mounts() override {
    std::vector<std::string> names;
    names.reserve(spaces.size());
    for (const auto& [name, space] : spaces) names.push_back(name);
    return names;
  }
  std::optional<Space> space(const std::string& mount) override {
    if (mount == "/dead") fail(Code::unresponsive, "It does not answer.");
    return spaces.at(mount);
  }
};

struct Vigil : fakes::ReportTest {
  Dials dials;
  fakes::Processes all;
  fakes::Screen screen;
  Meter meter{all, {.shortest_window = 1ms, .refresh = 1h}, [] { return false; }};
  Windowed windowed{screen, screen};
  Health health{dials, meter, windowed, {.window = 1ms, .mount_patience = 60s}};
  platform::Recordings recordings{store::Database::kInMemory};
  std::optional<Recorder> recorder;

  Vigil() {
    all.add(2, 0, "kthreadd").kernel = true;
    all.add(10, 1, "idle").memory = 5'000'000;
    all.add(11, 1, "ffmpeg").cores = 0.5;
    all.table[11].disk_rate = 8'000;
    add_get_health(toolbox, health);
    restart(1h);
    add_recording_tools(toolbox, *recorder);
  }

  void restart(Duration interval) {
    recorder.emplace(Recorder::Parts{dials, all, recordings, state.history, interval});
  }
  bool goes_idle() {
    return fakes::eventually([&] { return !recorder->running(); });
  }
  std::string states() { return columns(report("get_recording"), "/recordings", {"id", "state"}); }
};

TEST_F(Vigil, AHealthyMachineHasNoFindingsAndSaysWhatItLacks) {
  const json::value seen = report("get_health");
  EXPECT_EQ(to_text(seen.at("findings")), "[]");
  EXPECT_EQ(to_text(seen.at("absent")), R"(["swap","pressure","battery","temperatures"])");
  EXPECT_EQ(number_at(seen, "/cpu/percent"), 25);
  EXPECT_EQ(number_at(seen, "/memory/percent"), 40);
  EXPECT_EQ(columns(seen, "/disks", {"mount", "percent"}), "/ 12");
  EXPECT_EQ(columns(seen, "/top_cpu", {"name", "pid", "cpu_percent"}), "ffmpeg 11 50");
}

TEST_F(Vigil, EachTroubleIsPutInWords) {
  dials.busy = 95;
  dials.now = {.memory = 1000, .memory_available = 50, .swap = 10, .pressure = Vitals::Pressure{1, 2, 30}};
  dials.cells = {{9, "Discharging"}};
  dials.heat = {{"nvme", 40}, {"coretemp", 97}};
  dials.spaces = {
      {"/home", Space{100'000, 96'000, 4'000}}, {"/dead", std::nullopt}, {"/var", Space{10, 1, 9, true}}};
  all.table[11].cores = 1.8;
  const json::value seen = report("get_health");
  EXPECT_THAT(
      list_at(seen, "/findings"),
      ElementsAre("/dead does not answer, so programs that use it will hang",
                  "/home is 96% full, with 4.0 kB left", "/var has too many files to take more",
                  "Memory is short: 95% is used, the most by idle (5.0 MB)", "Swap is 100% full",
                  "The CPU is 95% busy", "ffmpeg (pid 11) uses 180% of a core",
                  "Programs wait for a disk 30% of the time",
                  "coretemp is at 97 °C, where machines slow down to cool", "The battery is down to 9%"));
}

TEST(Peaks, AreThoseWithADipBetweenThem) {
  const std::vector<std::pair<std::vector<int>, std::vector<std::int64_t>>> cases{
      {{5, 90, 100, 95, 10, 60, 8}, {2, 5}},
      {{50, 51, 50}, {1}},
      {{0, 0}, {}},
      {{100, 0, 10}, {0}},
      {{70, 0, 80, 0, 90, 0, 60}, {4, 2, 0}},
      {{}, {}}};
  for (const auto& [values, expected] : cases) {
    std::vector<Sample> samples;
    samples.reserve(values.size());
    for (const int value : values) samples.push_back({std::ssize(samples), {Reading{value}}});
    std::vector<std::int64_t> seconds;
    for (const Sample* peak : peaks_of(samples, Metric::cpu)) seconds.push_back(peak->second);
    EXPECT_EQ(seconds, expected);
  }
}

TEST_F(Vigil, ARecordingNamesTheProcessesBehindEachPeak) {
  restart(1ms);
  EXPECT_EQ(text("start_recording", R"({"seconds": 3})"), R"({"id":1,"planned_seconds":3})");
  EXPECT_EQ(card().title, "Record the machine's health for 3 s");
  ASSERT_TRUE(goes_idle());
  const json::value summary = report("get_recording", R"({"id": 1})");
  EXPECT_EQ(number_at(summary, "/seconds"), 3);
  EXPECT_EQ(number_at(summary, "/cpu/average"), 25);
  EXPECT_EQ(list_at(summary, "/cpu/timeline").size(), 20);
  EXPECT_EQ(columns(summary, "/cpu/peaks/0/processes", {"name", "pid", "cpu_percent"}), "ffmpeg 11 50");
  EXPECT_EQ(text_at(summary, "/memory/peaks/0/processes/0/name"), "idle");
  EXPECT_NEAR(number_at(summary, "/disk/peaks/0/processes/0/bytes_per_sec"), 8'000, 20);
  EXPECT_EQ(last_entry().outcome, "Recording 1 finished");
  EXPECT_THAT(text("get_recording", R"({"id": 2})"), StartsWith("not_found"));
}

TEST_F(Vigil, OneRecordingRunsAtATime) {
  EXPECT_THAT(text("stop_recording"), StartsWith("not_found"));
  report("start_recording");
  EXPECT_THAT(text("start_recording"), StartsWith("busy"));
  EXPECT_THAT(fakes::failure_of([&] { recorder->erase(1); }), StartsWith("busy"));
  recorder->stop(7);
  EXPECT_THAT(text("stop_recording"), HasSubstr(R"("state":"stopped")"));
  EXPECT_EQ(user.cards().size(), 2);

  report("start_recording");
  meanwhile([&] { recorder->stop(2); });
  EXPECT_THAT(text("stop_recording"), StartsWith("stale"));
  recorder->erase(1);
  EXPECT_EQ(states(), "2 stopped");
}

TEST_F(Vigil, ARecordingEndsWithTheUsersStopOrTheDaemon) {
  recordings.begin({.origin = "one that was killed"});
  recorder->start("someone", 60);
  restart(1h);
  EXPECT_EQ(states(), "2 interrupted; 1 interrupted");
  report("start_recording");
  session->stop();
  ASSERT_TRUE(goes_idle());
  EXPECT_EQ(recorder->list().at(0).course, Course::stopped);
}

TEST_F(Vigil, ARecordingThatFailsSaysWhyAndOldOnesGo) {
  for (std::size_t count = 0; count < Recorder::kMostKept; ++count)
    recordings.begin({.course = Course::finished});
  dials.broken = true;
  recorder->start("someone", 60);
  ASSERT_TRUE(goes_idle());
  EXPECT_EQ(last_entry().outcome, "The disk is full.");
  EXPECT_EQ(recorder->list().front().course, Course::interrupted);
  EXPECT_EQ(recorder->list().back().id, 2);
}

}  // namespace
}  // namespace deskgate::tools::system
