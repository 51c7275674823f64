#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>

#include "fakes/world.h"
#include "tools/filetools/desk.h"
#include "tools/filetools/limits.h"
#include "tools/filetools/names.h"
#include "tools/filetools/page_ranges.h"
#include "tools/filetools/run_tool.h"

namespace deskgate::tools::filetools {
namespace {

namespace fs = std::filesystem;
using api::FileTool;
using fakes::eventually;
using fakes::failure_of;
using fakes::outcome_of;
using fakes::text_of;
using gate::Answer;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Its worker gets each job as the real one does, as text, and copies the sources.
struct FileTools : testing::Test, fakes::World, Worker {
  fakes::Folder root;
  const fs::path home = root.path / "home";
  Workshop workshop{*this, state.history, home, 2};
  Notes check_notes;
  std::function<Notes(const Job&, const std::stop_token&, const Progress&)> script = copy;

  FileTools() {
    fs::create_directory(home);
    add_tools(toolbox,
              {workshop, home, [this] { return std::vector{root.path / "disk"}; }, {home / "apps/state"}});
    user.answers(Answer::allow_once);
  }

  static Notes copy(const Job& job, const std::stop_token& /*stop*/, const Progress& progress) {
    progress("half way");
    for (const Source& source : job.sources) {
      source.folder ? fs::create_directory(job.results / source.name)
                    : fs::copy_file(source.path, job.results / source.name);
    }
    return {};
  }

  static Notes hang(const Job& job, const std::stop_token& stop, const Progress& progress) {
    copy(job, stop, progress);
    eventually([&] { return stop.stop_requested(); });
    return {};
  }

  Notes work(const Job& given, const std::stop_token& stop, const Progress& progress) override {
    const Job job = Job::decode(given.encode());
    if (!job.only_checks()) return script(job, stop, progress);
    progress("checking");
    return check_notes;
  }

  fs::path make(const std::string& name, std::uintmax_t size = 4) const {
    fs::create_directories((home / name).parent_path());
    std::ofstream(home / name) << "data";
    fs::resize_file(home / name, size);
    fs::permissions(home / name, fs::perms::others_read, fs::perm_options::add);
    return home / name;
  }

  static json::object arguments(std::string_view tool, const std::vector<std::string>& files,
                                json::value options = nullptr) {
    return {
        {"tool", tool}, {"files", json::array(files.begin(), files.end())}, {"options", std::move(options)}};
  }

  api::Reply run(std::string_view tool, const std::vector<std::string>& files,
                 std::string_view options = "null") {
    return call("run_tool", to_text(arguments(tool, files, parse_json(options))));
  }

  static json::value result_of(const api::Reply& reply) { return parse_json(text_of(reply)); }

  static std::set<std::string> names_in(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::path& entry : fs::directory_iterator(folder)) names.insert(entry.filename());
    return names;
  }

  gate::HistoryEntry last_entry() { return state.history.page(std::nullopt, 1).at(0); }

  Board::Run newest_run_once(const std::function<bool(const Board::Run&)>& holds) {
    EXPECT_TRUE(eventually([&] {
      const std::vector<Board::Run> runs = workshop.board().runs();
      return !runs.empty() && holds(runs.front());
    }));
    return workshop.board().runs().at(0);
  }
  Board::Run half_done() {
    return newest_run_once([](const Board::Run& one) { return one.words == "half way"; });
  }
  Board::Run ended() {
    return newest_run_once([](const Board::Run& one) { return one.state != Board::State::running; });
  }
};

TEST_F(FileTools, AFolderStandsForItsFilesOfTheRightKindInOrder) {
  for (const char* name : {"p10.JPG", "p2.png", "p01.pdf", "a.zip", "notes.txt", ".hidden.jpg", "deep/a.jpg"})
    make(std::string("scans/") + name);
  fs::create_symlink(make(".secret.jpg"), home / "scans/link.jpg");
  const auto taken = [&](const char* tool) {
    EXPECT_EQ(outcome_of(run(tool, {"~/scans"})), "ok");
    std::string names;
    const gate::Card card = user.cards().back();
    for (const auto& line : card.notice.details) names += line.text.substr(line.text.rfind('/'), 4);
    return names;
  };
  EXPECT_EQ(taken("images_to_pdf"), "/p2./p10");
  EXPECT_EQ(taken("strip_metadata"), "/p01/p2./p10");
  EXPECT_EQ(taken("split_pdf"), "/p01");
  EXPECT_EQ(taken("unzip"), "/a.z");
}

TEST_F(FileTools, ListsEveryToolWithItsOwnOptionsAndNoCard) {
  const json::value tools = result_of(call("list_file_tools")).at("tools");
  ASSERT_EQ(tools.as_array().size(), names_of<FileTool>().size());
  for (const api::FileToolSpec& spec : api::file_tools()) {
    const json::value& listed = tools.at(static_cast<std::size_t>(spec.tool));
    EXPECT_EQ(listed.at("name").as_string(), name_of(spec.tool));
    EXPECT_EQ(listed.at("options").as_object().size(), spec.options.size());
  }
  EXPECT_EQ(tools.at(0).at("options").at("quality").at("default"), 80);
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(FileTools, ShowsFilesOptionsAndFolderThenMakesThatFolder) {
  const json::value result =
      result_of(run("convert_images", {make("a/x.jpg"), make("b/X.JPG"), "~/a/x.jpg", make("c.jpg")},
                    R"({"format": "JPG", "dpi": 1, "colour": "red", "quality": null})"));
  const gate::Notice notice = user.cards().at(0).notice;
  const fs::path output = home / "a/Converted images";
  EXPECT_EQ(notice.title, "Convert images: 4 files, 16 B");
  EXPECT_EQ(notice.facts, (std::vector<gate::Notice::Fact>{{"Options", "quality 80, format jpeg"},
                                                           {"New folder", output}}));
  EXPECT_EQ(notice.details.at(1).text, (home / "b/X.JPG (4 B)").string());
  EXPECT_EQ(notice.note, "The originals stay untouched.");

  EXPECT_EQ(result.at("output").as_string(), output.string());
  EXPECT_EQ(result.at("dropped_options"), (json::array{"dpi", "colour"}));
  EXPECT_EQ(result.at("bytes_after"), 16);
  EXPECT_THAT(names_in(output), ElementsAre("X 2.JPG", "c.jpg", "x 3.jpg", "x.jpg"));
  EXPECT_THAT(names_in(home / "a"), ElementsAre("Converted images", "x.jpg"));
  EXPECT_EQ(last_entry().target, "x.jpg, X.JPG, x.jpg and 1 more");
  EXPECT_EQ(last_entry().outcome, "Made 4 files, 16 B");
  EXPECT_EQ(last_entry().data.at("folder").as_string(), output.string());
  EXPECT_THAT(text_of(run("convert_images", {"~/a/x.jpg"})), HasSubstr("Converted images 2"));
}

TEST_F(FileTools, ResizingNeedsNoSize) {
  run("resize_images", {make("a.jpg")});
  run("resize_images", {make("a.jpg")}, R"({"width": 50})");
  EXPECT_THAT(user.cards().at(0).notice.facts[0].value,
              AllOf(HasSubstr("width 1920"), HasSubstr("height 1920")));
  EXPECT_EQ(user.cards().at(1).notice.facts[0].value, "quality 80, width 50");
}

TEST_F(FileTools, RefusesWithACauseAndNoCard) {
  const std::string file = make("a.pdf");
  make("apps/state/token");
  make(".ssh/key");
  fs::create_symlink(home / ".ssh/key", home / "link");
  ::mkfifo((home / "pipe").c_str(), 0600);
  fs::create_directory(home / "folder");
  const std::string personal = "is not one of the user's personal files";
  const std::vector<std::pair<api::Reply, std::string>> cases{
      {run("shred", {file}), "must be one of"},
      {run("zip", {file}, "3"), "`options` must be an object"},
      {run("merge_pdf", {file}), "takes from 2 to"},
      {run("compress_pdf", {file}, R"({"quality": 101})"), "`quality` must be at most 100"},
      {run("zip", {file}, R"({"name": "../x"})"), "plain file name"},
      {run("zip", {"a.pdf"}), "absolute path"},
      {run("zip", {"~/gone"}), "not_found: Cannot read"},
      {run("zip", {"~/pipe"}), "neither a file nor a folder"},
      {run("split_pdf", {"~/folder"}), "no file directly in it that split_pdf takes: PDFs"},
      {run("split_pdf", {make("empty.pdf", 0)}), "is empty"},
      {run("split_pdf", {make("huge.pdf", kMostDocumentBytes + 1)}), "over the limit of 2"},
      {run("zip", {make("huge.iso", kMostArchiveBytes + 1)}), "One archive takes at most"},
      {run("zip", {"~"}), personal},
      {run("zip", {"~/.ssh/key"}), personal},
      {run("zip", {"~/.ssh/gone"}), personal},
      {run("zip", {"~/link"}), personal},
      {run("zip", {"~/folder/../../elsewhere"}), personal},
      {run("zip", {"~/apps"}), personal},
      {run("zip", {"~/apps/state/token"}), personal}};
  for (const auto& [reply, cause] : cases) EXPECT_THAT(text_of(reply), HasSubstr(cause));
  EXPECT_TRUE(user.cards().empty());
  EXPECT_THAT(failure_of([&] { Source::at(home / "gone", ""); }), StartsWith("not_found"));
  EXPECT_EQ(outcome_of(run("zip", {make("../disk/covered.txt")})), "ok");
}

TEST_F(FileTools, AFolderGoesWithoutItsLinksAndWarnsOfHiddenFiles) {
  make("project/src/main.c");
  make("project/.env");
  fs::create_directory_symlink(root.path, home / "project/up");
  const json::value result = result_of(run("zip", {"~/project/"}));
  const gate::Notice notice = user.cards().at(0).notice;
  EXPECT_THAT(notice.details.at(0).text, HasSubstr("project (2 files, 8 B)"));
  EXPECT_THAT(notice.details.at(0).warning, HasSubstr("1 hidden file"));
  EXPECT_THAT(notice.warnings, ElementsAre("Links and special files are left out: 1."));
  EXPECT_THAT(names_in(home / "Zipped"), ElementsAre(".env", "src"));
  EXPECT_EQ(result.at("notes").at(0).as_string(), notice.warnings[0]);
}

TEST_F(FileTools, WhatChangesUnderTheCardIsStale) {
  for (const std::function<void()>& change : std::vector<std::function<void()>>{
           [&] { make("a.pdf", 5); }, [&] { fs::rename(make("b.pdf"), home / "a.pdf"); },
           [&] { make("Split PDFs/mine"); }}) {
    user.follows([change](const gate::Card& /*card*/) {
      change();
      return Answer::allow_once;
    });
    EXPECT_EQ(outcome_of(run("split_pdf", {make("a.pdf")})), "stale");
  }
  EXPECT_THAT(names_in(home / "Split PDFs"), ElementsAre("mine"));
}

TEST_F(FileTools, TwoWaitingOrdersGetTwoFolders) {
  const Request request{FileTool::zip, {make("a")}};
  const auto first = workshop.plan(request, {});
  EXPECT_EQ(*workshop.plan(request, {})->output, home / "Zipped 2");
  EXPECT_EQ(*workshop.plan(request, {})->output, home / "Zipped 2");
}

TEST_F(FileTools, AFailedRunLeavesNothing) {
  const std::vector<std::pair<std::function<void(const Job&)>, std::string>> cases{
      {[](const Job&) { fail(Code::failed, "It is damaged."); }, "It is damaged."},
      {[](const Job& job) { fs::create_symlink("/", job.results / "link"); }, "not a file"},
      {[](const Job& job) { fs::create_directory(job.results / "no/such"); }, "Cannot make"},
      {[&](const Job&) { make("a.jpg", 9); }, "has changed"}};
  for (const auto& one : cases) {
    script = [&](const Job& job, const std::stop_token& stop, const Progress& progress) {
      copy(job, stop, progress);
      if (job.sources[0].name == "b.jpg") one.first(job);
      return Notes{};
    };
    EXPECT_THAT(text_of(run("compress_images", {make("a.jpg"), make("b.jpg")})),
                AllOf(HasSubstr(one.second), HasSubstr("Nothing was done")));
    EXPECT_THAT(names_in(home), ElementsAre("a.jpg", "b.jpg"));
    EXPECT_THAT(last_entry().outcome, HasSubstr(one.second));
    EXPECT_FALSE(last_entry().data.contains("folder"));
  }
}

TEST_F(FileTools, TheCallerAndTheUserCanEachCancel) {
  script = hang;
  const json::object asked = arguments("ocr_pdf", {make("a.pdf")});
  std::stop_source client;
  std::atomic<bool> told = false;
  auto reply = start(
      {.tool = "run_tool",
       .arguments = asked,
       .cancel = client.get_token(),
       .progress = [&](std::string_view words, auto /*amount*/) { told = told || words == "half way"; }});
  half_done();
  client.request_stop();
  EXPECT_THAT(text_of(reply.get()), StartsWith("stopped: The call was cancelled."));
  EXPECT_TRUE(told);

  reply = start({.tool = "run_tool", .arguments = asked});
  half_done().cancel.request_stop();
  EXPECT_THAT(text_of(reply.get()), StartsWith("stopped: The user cancelled"));
  EXPECT_EQ(last_entry().outcome, "Cancelled");
  EXPECT_THAT(names_in(home), ElementsAre("a.pdf"));
}

TEST_F(FileTools, NoNumberInANameReachesTheAgentOrTheLog) {
  const std::string card = "4111111111111111";
  check_notes = {"visa " + card + ".pdf: It is signed."};
  const api::Reply done = run("split_pdf", {make(card + "/visa " + card + ".pdf")});
  const std::string masked(result_of(done).at("files").at(0).at("path").as_string());
  EXPECT_THAT(text_of(done), Not(HasSubstr(card)));
  EXPECT_EQ(outcome_of(run("zip", {masked})), "ok");
  fs::resize_file(home / card / "Split PDFs" / ("visa " + card + ".pdf"), 0);
  EXPECT_THAT(text_of(run("split_pdf", {masked})), AllOf(HasSubstr("is empty"), Not(HasSubstr(card))));
  for (const json::object& line : log.lines()) EXPECT_THAT(to_text(line), Not(HasSubstr(card)));
}

TEST_F(FileTools, ManyResultsAndNotesAreBounded) {
  check_notes = {"One.", "Two.", "Three.", "Four."};
  script = [](const Job& job, auto& /*stop*/, auto& /*progress*/) {
    for (int page = 0; page < 101; ++page) std::ofstream(job.results / std::to_string(page)) << "x";
    return Notes{"Five."};
  };
  const json::value result = result_of(run("split_pdf", {make("a.pdf")}));
  EXPECT_EQ(result.at("file_count"), 101);
  EXPECT_EQ(result.at("files").as_array().size(), 100);
  EXPECT_TRUE(result.as_object().contains("left_out"));
  EXPECT_EQ(user.cards().at(0).notice.details.back().text, "Four.");
  EXPECT_EQ(last_entry().outcome, "Made 101 files, 101 B. One. Two. Three. And 2 more notes.");
}

TEST_F(FileTools, ResultsOfAPrivateFileArePrivate) {
  fs::permissions(make("a"), fs::perms::owner_read);
  run("zip", {"~/a"});
  EXPECT_EQ(fs::status(home / "Zipped").permissions(), fs::perms::owner_all);
}

TEST_F(FileTools, TheNextStartClearsWhatAKilledRunLeft) {
  const fs::path place = Staging::place_for(home / "Zipped");
  make(place.filename() / "half.zip");
  state.history.add({.tool = "run_tool", .data = {{"staging", make("mine").string()}}});
  state.history.add({.tool = "run_command"});
  state.history.add({.tool = "run_tool", .data = {{"staging", place.string()}}});
  const Workshop again(*this, state.history, home, 1);
  EXPECT_THAT(names_in(home), ElementsAre("mine"));
  EXPECT_EQ(last_entry().outcome, "Cut short when deskgate ended");
}

TEST_F(FileTools, TheUsersOwnRunsNeedNoCardButAreRecorded) {
  {
    Desk desk(workshop, log);
    desk.select({{make(".hidden/caf\xe9")}, Desk::kFileManager});
    EXPECT_EQ(desk.selection().files.size(), 1);
    desk.start(FileTool::zip, {});
    EXPECT_THAT(names_in(ended().output), ElementsAre("caf\xe9"));
    EXPECT_EQ(last_entry().origin, "The file manager");
    EXPECT_TRUE(eventually([&] { return log.lines().size() == 2; }));

    for (std::size_t count = 0; count <= Board::kMostEnded; ++count) {
      desk.start(FileTool::merge_pdf, {});
      EXPECT_THAT(ended().words, HasSubstr("takes from 2"));
    }
    EXPECT_EQ(desk.board().runs().size(), Board::kMostEnded);

    script = hang;
    desk.start(FileTool::zip, {});
    half_done();
  }
  std::vector<std::string> outcomes;
  for (const json::object& line : log.lines()) outcomes.emplace_back(line.at("outcome").as_string());
  EXPECT_THAT(outcomes, ElementsAre("started", "ok", "started", "stopped"));
  EXPECT_TRUE(user.cards().empty());
}

TEST_F(FileTools, WhatCannotBeLoggedDoesNotRun) {
  log.room = 0;
  Desk desk(workshop, log);
  desk.select({{make("a")}});
  desk.start(FileTool::zip, {});
  EXPECT_EQ(ended().state, Board::State::failed);
  EXPECT_THAT(names_in(home), ElementsAre("a"));
}

TEST(LikelyTool, GoesByTheExtensionInAnyCase) {
  EXPECT_EQ(likely_tool("a.JPG"), FileTool::compress_images);
  EXPECT_EQ(likely_tool("a.pdf"), FileTool::compress_pdf);
  EXPECT_EQ(likely_tool("a.tar.gz"), FileTool::unzip);
  EXPECT_EQ(likely_tool("notes"), FileTool::zip);
}

TEST(Names, ALongOneIsCutBetweenCharacters) {
  std::string stem;
  while (stem.size() < 250) stem += "é";
  Names names;
  names.take(stem + ".jpg");
  EXPECT_EQ(names.take(stem + ".jpg"), stem.substr(0, 248) + " 2.jpg");
}

TEST(PageRanges, AreReadOrRefusedWithACause) {
  EXPECT_THAT(read_page_ranges("1-3, 5 ,8 -", 9),
              ElementsAre(PageRange{1, 3}, PageRange{5, 5}, PageRange{8, 9}));
  for (const auto& one : std::map<std::string, std::string>{{"0", "page numbers"},
                                                            {"1,", "page numbers"},
                                                            {"2x", "page numbers"},
                                                            {"3-2", "backwards"},
                                                            {"4-10", "no page 10"}}) {
    EXPECT_THAT(failure_of([&] { read_page_ranges(one.first, 9); }), HasSubstr(one.second));
  }
}

}  // namespace
}  // namespace deskgate::tools::filetools
