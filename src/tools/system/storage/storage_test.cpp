// On real files, through the real walker and Trash.
#include <fstream>

#include "base/size.h"
#include "fakes/reports.h"
#include "platform/linux/disk/disk.h"
#include "platform/linux/disk/trash.h"
#include "tools/system/storage/move_to_trash.h"
#include "tools/system/storage/percent_encoding.h"
#include "tools/system/storage/sorter.h"

namespace deskgate::tools::system {
namespace {

namespace fs = std::filesystem;
using fakes::columns;
using fakes::failure_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::size_t kUnit = 65'536;

TEST(Size, IsInPowersOfAThousand) {
  for (const auto& [bytes, text] : std::map<std::uint64_t, std::string>{{0, "0 B"},
                                                                        {999, "999 B"},
                                                                        {1'540, "1.5 kB"},
                                                                        {999'600, "1.0 MB"},
                                                                        {640'000'000, "640 MB"},
                                                                        {UINT64_MAX, "18 EB"}}) {
    EXPECT_EQ(size_text(bytes), text);
  }
}

TEST(PercentEncoding, KeepsEveryByte) {
  EXPECT_EQ(percent_encode("/a b%\n\xff"), "/a%20b%25%0A%FF");
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  EXPECT_EQ(percent_decode(percent_encode(bytes)), bytes);
}

TEST(Watchdog, LeavesStuckWorkBehindAndDoesNotPileOn) {
  Watchdog watchdog(40ms);
  std::promise<void> release;
  const auto hang = [until = release.get_future().share()](Pulse& pulse) {
    ++pulse.files;
    until.wait();
    return 1;
  };
  EXPECT_THAT(failure_of([&] { watchdog.run("/mnt", {}, hang); }),
              StartsWith("unresponsive: /mnt does not answer"));
  const auto quick = [&] { return failure_of([&] { watchdog.run("/mnt", {}, [](Pulse&) { return 2; }); }); };
  EXPECT_THAT(quick(), StartsWith("unresponsive"));
  release.set_value();
  EXPECT_TRUE(fakes::eventually([&] { return quick() == "ok"; }));
}

// A disk and a Trash that can be told to have what a test cannot make.
struct OddDisk : platform::Disk {
  std::function<void(Usage&, Pulse&)> alter = [](Usage&, Pulse&) {};
  std::vector<Usage> measure(const std::vector<Path>& paths, const Interest& interest,
                             Pulse& pulse) override {
    std::vector<Usage> usages = platform::Disk::measure(paths, interest, pulse);
    alter(usages[0], pulse);
    return usages;
  }
  bool holds_tracked_files(const Path& folder) override { return fs::exists(folder / "tracked"); }
};

struct OddTrash : platform::Trash {
  using platform::Trash::Trash;
  std::unique_ptr<HeldItem> hold(const Path& path) override {
    if (path.filename() == "mounted") fail(Code::blocked, "a filesystem is mounted there");
    return platform::Trash::hold(path);
  }
};

struct Home : fakes::ReportTest {
  fakes::Folder root;
  const Path home = fs::canonical(root.path) / "home";
  const Places places = Places::of(
      {home, "/run/none", home / "state/deskgate", home / ".cache/deskgate", home / ".config/deskgate"},
      [](const char* /*name*/) { return std::nullopt; });
  OddDisk disk;
  OddTrash trash{places.data};
  Watchdog watchdog{10s};
  Storage storage{{places, disk}, watchdog};
  Bin bin{trash, state.history, log, controls.changes()};
  Trashing trashing{{places, disk}, watchdog, trash, bin};

  Home() {
    fs::create_directory(home);
    add_storage_reads(toolbox, storage);
    add_move_to_trash(toolbox, trashing);
  }

  Path write(const std::string& name, const std::string& content = "x") {
    fs::create_directories((home / name).parent_path());
    std::ofstream(home / name) << content;
    return home / name;
  }
  void fill(const std::string& name, std::size_t units) { write(name, std::string(units * kUnit, 'x')); }
  void link(const std::string& name, const Path& target) {
    fs::create_directories((home / name).parent_path());
    fs::create_symlink(target, home / name);
  }
  std::string at_home(std::string text) const {
    for (std::size_t at = 0; (at = text.find(home.native())) != std::string::npos;)
      text.replace(at, home.native().size(), "~");
    return text;
  }
  std::string move(const json::array& paths) {
    return at_home(text("move_to_trash", to_text(json::object{{"paths", paths}})));
  }
  std::string put_back(std::int64_t id) {
    return at_home(failure_of([&] { bin.put_back(id, "test"); }));
  }
  std::vector<Path> trashed() const { return entries_of(places.data / "Trash/files"); }
};

TEST_F(Home, StorageListsTheLargestAndWhatCanGo) {
  fill("app/node_modules/a/node_modules/b", 30);
  write("app/package.json");
  fill(".cache/pip/wheel", 20);
  fill("photos/build/visa 4111111111111111.jpg", 10);
  const json::value seen = report("get_storage", R"({"limit": 2})");
  EXPECT_EQ(number_at(seen, "/bytes") / kUnit, 60);
  EXPECT_EQ(at_home(columns(seen, "/folders", {"path"})), "~/app; ~/.cache");
  EXPECT_EQ(number_at(seen, "/folders_left_out"), 1);
  EXPECT_EQ(at_home(columns(seen, "/caches", {"path", "kind"})),
            "~/app/node_modules build; ~/.cache/pip cache");

  const json::value photos = report("get_storage", R"({"path": "~/photos/"})");
  EXPECT_EQ(columns(photos, "/caches", {"path"}), "");
  const std::string masked = text_at(photos, "/files/0/path");
  EXPECT_THAT(masked, HasSubstr("visa [card"));
  EXPECT_EQ(number_at(report("get_storage", to_text({{"path", masked}})), "/bytes"), 10 * kUnit);
  EXPECT_THAT(text("get_storage", R"({"path": "~/none"})"), StartsWith("not_found"));
  EXPECT_THAT(text("get_storage", R"({"path": "photos"})"), StartsWith("invalid_params"));
}

TEST_F(Home, AMeasurementReportsProgressAndCanBeCancelled) {
  disk.alter = [](Usage& usage, Pulse& /*pulse*/) { usage.mounts = {1, {"/mnt"}}; };
  EXPECT_THAT(text("get_storage"), HasSubstr(R"("other_mounts":{"count":1,"paths":["/mnt"]})"));

  const auto over = std::make_shared<std::promise<void>>();
  disk.alter = [over](Usage& /*usage*/, Pulse& pulse) {
    for (; !pulse.abandoned; ++pulse.files) std::this_thread::sleep_for(1ms);
    over->set_value();
    // The test's objects are about to go.
    fail(Code::stopped, "Abandoned.");
  };
  std::stop_source cancel;
  const auto progress = [&](std::string_view message, gate::Amount /*amount*/) {
    if (message.starts_with("Measured")) cancel.request_stop();
  };
  EXPECT_EQ(fakes::outcome_of(start({.tool = "get_storage",
                                     .arguments = json::object(),
                                     .cancel = cancel.get_token(),
                                     .progress = progress})
                                  .get()),
            "stopped");
  over->get_future().wait();
}

TEST_F(Home, EachPathIsSorted) {
  for (const char* name : {"js/package.json", "js/dist/a", "js/build/tracked", "js/.git/config",
                           "plain/build/a", "c/out/CMakeCache.txt", "c/CMakeCache.txt", "c/CMakeLists.txt",
                           ".cache/huggingface/token", "dotfiles/ssh/config", "dotfiles/vim/init"}) {
    write(name);
  }
  link(".ssh", "dotfiles/ssh/");
  link(".config/nvim", home / "dotfiles/vim");
  link("js/node_modules", "dist");
  const std::map<std::string, std::string> cases{{"js/dist", "build"},
                                                 {"js/dist/a", "build"},
                                                 {"c/out", "build"},
                                                 {"c", "personal Personal"},
                                                 {"js/node_modules", "personal Personal"},
                                                 {"js/build", "personal Not just"},
                                                 {"plain/build", "personal Personal"},
                                                 {".claude/projects/x", "personal Your conv"},
                                                 {".cache/pip", "cache"},
                                                 {".cache/huggingface/hub", "cache"},
                                                 {".npm/_cacache", "cache"},
                                                 {".var/app/a/cache", "cache"},
                                                 {".cache/huggingface", "barred is or holds cred"},
                                                 {".cache/huggingface/token", "barred is or holds cred"},
                                                 {"a/vault.kdbx", "barred is or holds cred"},
                                                 {".ssh", "barred is or holds cred"},
                                                 {".bashrc", "barred is or holds sett"},
                                                 {"dotfiles", "barred is or holds sett"},
                                                 {"dotfiles/vim/init", "barred is or holds sett"},
                                                 {"snap/x", "barred is or holds sett"},
                                                 {"js/.git", "barred is hidden"},
                                                 {".cache", "barred is deskgate"},
                                                 {"state", "barred is deskgate"},
                                                 {".local/share/Trash/files/a", "barred is in the Trash"},
                                                 {"/etc", "barred is outside"}};
  const Sorter sorter(places, disk);
  for (const auto& [name, expected] : cases) {
    const Judgement judgement = sorter.judge(home / name);
    EXPECT_THAT(fmt::format("{} {}", name_of(judgement.sort), judgement.why), StartsWith(expected)) << name;
  }
}

TEST_F(Home, ModelsThatShareFilesAreCountedOnceAndNeverBroken) {
  const auto manifest = [&](const std::string& name, const std::string& weights) {
    write(".ollama/models/manifests/registry.ollama.ai/library/" + name,
          to_text({{"config", {{"digest", "sha256:absent"}}},
                   {"layers", json::array{json::object{{"digest", "sha256:" + weights}}}}}));
  };
  manifest("llama/8b", "shared");
  manifest("llama/latest", "shared");
  manifest("phi/mini", "own");
  manifest("qwen/7b", "lent");
  write(".ollama/models/manifests/.DS_Store");
  for (const auto& [blob, units] :
       std::map<std::string, int>{{"shared", 9}, {"own", 7}, {"lent", 5}, {"orphan", 4}})
    fill(".ollama/models/blobs/sha256-" + blob, units);
  link(".lmstudio/models/me/qwen/q.gguf", home / ".ollama/models/blobs/sha256-lent");
  const std::string bert = ".cache/huggingface/hub/models--google--bert";
  fill(bert + "/blobs/a", 3);
  fill(bert + "/blobs/b.incomplete", 2);
  link(bert + "/snapshots/1/weights", "../../blobs/a");
  link(bert + "/snapshots/2/weights", "../../blobs/a");
  link(bert + "/snapshots/2/lost", "lost");
  write(".cache/huggingface/hub/version.txt");
  fs::create_directories(home / ".cache/whisper");
  fs::create_hard_link(home / bert / "blobs/a", home / ".cache/whisper/tiny.pt");
  fill(".claude/projects/chat.jsonl", 1);
  fill(".codex/log/log", 1);

  const auto survey = [&] {
    const json::value seen = report("get_ai_space");
    std::map<std::string, std::string> items{{"total", std::to_string(number_at(seen, "/bytes") / kUnit)}};
    for (const json::value& item : list_at(seen, "/items")) {
      items[at_home(text_at(item, "/name"))] =
          fmt::format("{} {}, frees {} by {}", text_at(item, "/kind"), number_at(item, "/bytes") / kUnit,
                      number_at(item, "/freed_bytes") / kUnit, list_at(item, "/paths").size());
    }
    return items;
  };
  const std::map<std::string, std::string> expected{
      {"total", "32"},
      {"llama:8b", "model 9, frees 0 by 1"},
      {"llama:latest", "model 9, frees 0 by 1"},
      {"phi:mini", "model 7, frees 7 by 2"},
      {"qwen:7b", "model 5, frees 0 by 1"},
      {"me/qwen", "model 5, frees 0 by 1"},
      {"Blobs that no model uses", "orphaned 4, frees 4 by 1"},
      {"google/bert", "model 3, frees 0 by 1"},
      {"tiny.pt", "model 3, frees 0 by 1"},
      {"Unused blobs of google/bert", "orphaned 2, frees 2 by 1"},
      {"~/.claude/projects", "transcripts 1, frees 0 by 0"},
      {"~/.codex/log", "cache 1, frees 1 by 1"}};
  EXPECT_EQ(survey(), expected);
  write(".ollama/models/manifests/a/b/c/damaged", "{");
  EXPECT_EQ(survey().at("Blobs that no model uses"), "orphaned 4, frees 0 by 0");
}

TEST_F(Home, TrashingShowsOneCardAndCanBeUndone) {
  fill(".cache/pip/wheel", 20);
  fill("app/node_modules/a", 10);
  write("app/package.json");
  write("notes/a\xff.txt", "mine");
  link("shortcut", "notes");
  EXPECT_THAT(move({"~/.cache/pip/", "~/.cache/pip/wheel", "~/app/node_modules", "~/shortcut/a\ufffd.txt",
                    "~/shortcut"}),
              HasSubstr("No space is freed yet"));
  EXPECT_EQ(card().title, "Trash 4 items, 2.0 MB");
  EXPECT_THAT(card().warnings, ElementsAre(HasSubstr("History can put them back")));
  EXPECT_EQ(at_home(card().details.at(2).text), "~/.cache/pip  (1.3 MB, 1 file, cache)");
  EXPECT_EQ(trashed().size(), 4);
  EXPECT_TRUE(Bin::is_open(last_entry()));

  fs::remove(home / "notes");
  write("shortcut", "newer");
  EXPECT_EQ(put_back(1),
            "failed: Put back 3 items. Not ~/shortcut: something else has that name now, so it stays in the "
            "Trash.");
  EXPECT_EQ(fakes::contents_of(home / "notes/a\xff.txt"), "mine");
  EXPECT_THAT(at_home(last_entry().outcome),
              StartsWith("In the Trash (1): ~/shortcut. Put back (3): ~/.cache/pip"));
  log.room = 0;
  EXPECT_EQ(bin.delete_for_good(1, "test"), "Deleted 1 item, which the audit log could not record");
  EXPECT_TRUE(trashed().empty() && entries_of(places.data / "Trash/info").empty() &&
              fs::exists(home / "notes"));
  EXPECT_THAT(put_back(1), StartsWith("not_found: Nothing of that move"));
  EXPECT_THAT(put_back(2), StartsWith("not_found: History has no move"));
}

TEST_F(Home, WhatMayNotBeTrashedGetsNoCard) {
  write("backup/old/id_rsa");
  write("mounted/a");
  link("out", root.path);
  std::ofstream(root.path / "theirs") << "x";
  const std::map<std::string, std::string> cases{{"~", "is the home folder"},
                                                 {"~/backup/..", "is the home folder"},
                                                 {"~/../theirs", "is outside"},
                                                 {"~/out/theirs", "is outside"},
                                                 {"~/backup", "holds credentials, in ~/backup/old"},
                                                 {"~/none", "not_found"},
                                                 {"~/mounted", "is mounted there"}};
  for (const auto& [path, why] : cases) EXPECT_THAT(move({json::value(path)}), HasSubstr(why)) << path;
  disk.alter = [](Usage& usage, Pulse& /*pulse*/) { usage.mounts = {1, {"/mnt"}}; };
  EXPECT_THAT(move({"~/out"}), HasSubstr("another filesystem mounted in it"));
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(Home, WhatChangesUnderTheCardStays) {
  const std::vector<std::function<void()>> changes{[&] { write("old/b"); }, [&] { fill("old/a", 1); },
                                                   [&] { fs::remove_all(home / "old"); },
                                                   [&] {
                                                     fs::rename(home / "old", home / "aside");
                                                     write("old/a");
                                                   }};
  for (const auto& change : changes) {
    write("old/a");
    fs::remove(home / "old/b");
    meanwhile(change);
    EXPECT_THAT(move({"~/old"}), StartsWith("stale"));
  }
  EXPECT_TRUE(trashed().empty());
}

TEST_F(Home, AMoveThatFailsOrIsLostIsToldAsItIs) {
  write("a");
  write(".local/share/Trash");
  EXPECT_THAT(move({"~/a"}),
              StartsWith("failed: Moved 0 of 1 item (History entry 1). Not moved: ~/a: a folder on the way"));
  EXPECT_EQ(last_entry().outcome, "Not moved");

  fs::remove(home / ".local/share/Trash");
  move({"~/a"});
  fs::remove(trashed().at(0));
  EXPECT_THAT(put_back(2), HasSubstr("~/a: it is no longer in the Trash"));
  EXPECT_FALSE(Bin::is_open(last_entry()));
}

TEST_F(Home, TheNextDaemonFinishesTheRecordOfAMoveThatWasCutOff) {
  const auto moved = trash.hold(write("moved"));
  const auto left = trash.hold(write("left"));
  moved->move();
  const auto item = [&](const char* name, const HeldItem& held) {
    return json::object{
        {"path", (home / name).string()}, {"slot", held.slot().string()}, {"state", "planned"}};
  };
  state.history.add({.tool = "run_command"});
  state.history.add({.tool = "move_to_trash",
                     .data = {{"items", json::array{item("moved", *moved), item("left", *left)}}}});
  Bin next(trash, state.history, log, controls.changes());
  EXPECT_EQ(at_home(last_entry().outcome), "Not moved (1): ~/left. In the Trash (1): ~/moved");
  EXPECT_EQ(next.put_back(2, "test"), "Put back 1 item");
}

}  // namespace
}  // namespace deskgate::tools::system
