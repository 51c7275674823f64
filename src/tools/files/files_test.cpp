#include <gmock/gmock.h>

#include <fstream>

#include "fakes/probes.h"
#include "tools/files/plans.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::files {
namespace {

namespace fs = std::filesystem;
using fakes::eventually;
using fakes::outcome_of;
using fakes::text_of;
using gate::Answer;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

// Takes every file for text. The texts "damaged" and "unusual" fail.
struct TextReader : Reader {
  std::atomic<int> reads = 0;
  std::atomic<bool> held = false;

  papers::Document read(const HeldFile& file, Purpose /*purpose*/, const std::stop_token& stop) override {
    const std::string text = fakes::contents_of(file.path);
    ++reads;
    eventually([&] { return !held || stop.stop_requested(); });
    if (stop.stop_requested()) fail(Code::stopped, "The call was stopped.");
    if (text == "damaged") fail(Code::failed, "The file is damaged.");
    if (text == "unusual") fail(Code::unsupported, "A program is missing.");
    return {.text = text, .left_out = text.starts_with("scan") ? "Pages are left out." : ""};
  }
};

struct MemoryCache : Cache {
  std::mutex mutex;
  std::map<Stamp, std::string> records;

  auto locked() { return std::unique_lock(mutex); }
  std::size_t size() { return locked(), records.size(); }
  Records load() override { return locked(), Records(records.begin(), records.end()); }
  void save(const Records& more) override { locked(), records.insert(more.begin(), more.end()); }
  void destroy() override { locked(), records.clear(); }
  void forget(const std::vector<Stamp>& stamps) override {
    for (const Stamp stamp : stamps) locked(), records.erase(stamp);
  }
};

struct News {
  std::mutex mutex;
  std::condition_variable_any arrived;
  std::optional<Watcher::Changes> changes;
  std::atomic<bool> watches_left = true;
  std::atomic<int> waits = 0;

  // Returns once the index has taken them in.
  void tell(Watcher::Changes given) {
    eventually([&] { return waits > 0; });
    const int before = waits;
    std::unique_lock lock(mutex);
    changes = std::move(given);
    lock.unlock();
    arrived.notify_all();
    eventually([&] { return waits > before; });
  }
};

struct ToldWatcher : Watcher {
  explicit ToldWatcher(News& source) : news(source) {}
  bool watch(const std::string& /*folder*/) override { return news.watches_left; }
  Changes wait(Duration /*patience*/, const std::stop_token& stop) override {
    std::unique_lock lock(news.mutex);
    ++news.waits;
    news.arrived.wait(lock, stop, [&] { return news.changes.has_value(); });
    return std::exchange(news.changes, std::nullopt).value_or(Changes());
  }
  News& news;
};

struct Files : testing::Test, fakes::Probes {
  Files() {
    fs::create_directories(root / "sub");
    start_keeper();
    add_tools(toolbox, *keeper, reader);
    user.answers(Answer::accept);
  }

  // In the place of the last one, so the tools find it.
  void start_keeper() {
    keeper.emplace(access, Ports{reader, cache, [&] { return std::make_unique<ToldWatcher>(news); }, [] {}},
                   std::initializer_list<Signal*>{&controls.changes()});
  }

  fs::path write(const std::string& name, const std::string& text = "x") const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
    return root / name;
  }

  json::object ask(const std::string& tool, std::string_view arguments = "{}") {
    json::object result;
    eventually([&] {
      const api::Reply reply = call(tool, arguments);
      result = std::holds_alternative<Failure>(reply)
                   ? json::object{{"indexing", false}, {"error", text_of(reply)}}
                   : parse_json(text_of(reply)).as_object();
      return !result.at("indexing").as_bool();
    });
    return result;
  }

  // The given fields of each item, with paths from the root on.
  std::vector<std::string> lines(const json::value& list,
                                 std::initializer_list<const char*> fields = {"path"}) const {
    std::vector<std::string> found;
    for (const json::value& item : list.as_array()) {
      std::string line;
      for (const char* field : fields) {
        const json::value* value = item.as_object().if_contains(field);
        const std::string text = value == nullptr     ? "-"
                                 : value->is_string() ? std::string(value->as_string())
                                                      : to_text(*value);
        line += (line.empty() ? "" : " ") +
                (text.starts_with(root.native()) ? text.substr(root.native().size() + 1) : text);
      }
      found.push_back(line);
    }
    return found;
  }

  std::vector<std::string> search(std::string_view arguments = "{}") {
    return lines(ask("search_files", arguments).at("files"));
  }
  api::Reply read(const std::string& path, int offset = 0) {
    return call("read_document", to_text({{"path", path}, {"offset", offset}}));
  }

  fakes::Folder home;
  fs::path root = fs::canonical(home.path) / "Documents";
  gate::AcceptedConfig config{{.folders = {"~/Documents", "~/Documents/sub", "~/Missing"}}, state.reach};
  Access access{{gate, state.rules, config, home.path}};
  TextReader reader;
  MemoryCache cache;
  News news;
  std::optional<Keeper> keeper;
};

TEST_F(Files, AreGivenOnceOnACardThatListsTheFolders) {
  write("a.txt");
  EXPECT_FALSE(keeper->progress());
  auto first = start_waiting({.tool = "search_files"});
  auto second = start({.tool = "life_admin"});
  click(Answer::accept);
  EXPECT_EQ(outcome_of(first.get()), "ok");
  EXPECT_EQ(outcome_of(second.get()), "ok");
  ASSERT_EQ(user.cards().size(), 1U);
  EXPECT_EQ(user.cards().at(0).notice.facts.at(0).value, "~/Documents");
  EXPECT_THAT(search(), ElementsAre("a.txt"));
  EXPECT_EQ(keeper->progress()->files, 1U);
}

TEST_F(Files, AreRefusedWithNoCardAfterDeclineButNotAfterSilence) {
  std::stop_source cancel;
  auto withdrawn = start_waiting({.tool = "spending", .cancel = cancel.get_token()});
  cancel.request_stop();
  EXPECT_EQ(text_of(withdrawn.get()), "stopped: The call was cancelled. Nothing was done.");
  user.answers(Answer::decline);
  EXPECT_EQ(outcome_of(call("spending")), "denied");
  EXPECT_EQ(outcome_of(read("~/Documents/a.txt")), "disabled");
  EXPECT_EQ(user.cards().size(), 2U);
  change(gate::change::GiveFiles{gate::Caller::kLocal});
  EXPECT_EQ(outcome_of(call("spending")), "ok");
}

TEST_F(Files, LastOneSessionForACallerWithNoToken) {
  user.follows(
      [](const gate::Card& card) { return card.notice.facts.empty() ? Answer::allow_once : Answer::accept; });
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(outcome_of(call("tax_papers", "{}", sessions.open({}))), "ok");
  EXPECT_EQ(user.cards().size(), 4U);
  EXPECT_FALSE(access.anybody_has_files());
}

TEST_F(Files, TurnedOffLoseTheirIndex) {
  write("a.txt");
  search();
  EXPECT_TRUE(eventually([&] { return cache.size() == 1; }));
  change(gate::change::Files{false});
  EXPECT_EQ(outcome_of(call("search_files")), "disabled");
  EXPECT_TRUE(eventually([&] { return cache.size() == 0 && !keeper->progress(); }));
  EXPECT_THAT(fakes::failure_of([&] { keeper->index(); }), HasSubstr("disabled"));
  change(gate::change::Files{true});
  EXPECT_TRUE(eventually([&] { return cache.size() == 1; }));
}

TEST_F(Files, TurnedOffEndTheirCalls) {
  const std::string path = write("notes.unindexed");
  search();
  reader.held = true;
  auto parsing = std::async(std::launch::async, [&] { return read(path); });
  EXPECT_TRUE(eventually([&] { return reader.reads == 1; }));
  change(gate::change::Files{false});
  EXPECT_EQ(outcome_of(parsing.get()), "disabled");

  reader.held = false;
  change(gate::change::Files{true});
  search();
  user.answers(std::nullopt);
  auto waiting = std::async(std::launch::async, [&] { return read(path); });
  user.wait_for_card();
  change(gate::change::Files{false});
  EXPECT_EQ(outcome_of(waiting.get()), "disabled");
}

TEST_F(Files, AreFoundByNameTypeKindSizeAndDate) {
  fs::last_write_time(
      write("Café Menu.PDF", "12345"),
      std::chrono::file_clock::from_sys(std::chrono::sys_days(std::chrono::year(2020) / 2 / 29) + 86399s));
  write("sub/menu.mp3");
  write("scan.txt", "Passport\nSurname: Lee\nExpires 2031-04-15");
  write(".hidden/menu.txt");
  fs::create_directory_symlink(home.path, root / "out");
  fs::create_symlink(root / "scan.txt", root / "menu link.txt");
  for (const char* arguments :
       {R"({"query": "MENU cafe"})", R"({"query": "c?f*.pdf"})", R"({"type": "pdf"})",
        R"({"min_size": 5, "max_size": 5})", R"({"modified_from": "2020", "modified_to": "2020-02"})",
        R"({"modified_to": "2020-02-29"})", R"({"offset": 2})"}) {
    EXPECT_THAT(search(arguments), ElementsAre("Café Menu.PDF")) << arguments;
  }
  EXPECT_THAT(search(R"({"query": "menu"})"), ElementsAre("sub/menu.mp3", "Café Menu.PDF"));
  EXPECT_THAT(search(R"({"folder": "~/Documents/sub/"})"), ElementsAre("sub/menu.mp3"));
  EXPECT_THAT(lines(ask("search_files", R"({"kind": "passport"})").at("files"), {"path", "kind", "type"}),
              ElementsAre("scan.txt passport text"));
  EXPECT_THAT(search(R"({"query": "Lee"})"), ElementsAre());
  EXPECT_EQ(ask("search_files", R"({"limit": 1})").at("left_out"), "2 more. Call again with offset 1.");
  for (const char* wrong : {R"({"modified_to": "2020-02-30"})", R"({"modified_to": "March"})",
                            R"({"modified_from": "2021", "modified_to": "2020"})", R"({"folder": "sub"})",
                            R"({"query": "a/b"})"}) {
    EXPECT_EQ(outcome_of(call("search_files", wrong)), "invalid_params") << wrong;
  }
}

TEST_F(Files, ShowAndMatchOnlyMaskedNames) {
  const fs::path file = write("SSN 536-22-1234/visa 4111111111111111.txt", "hello");
  EXPECT_THAT(search(R"({"query": "4111"})"), ElementsAre());
  EXPECT_THAT(search(R"({"folder": "~/Documents/SSN 536-22-1234"})"), ElementsAre());
  const std::string masked(
      ask("search_files", R"({"query": "visa"})").at("files").at(0).at("path").as_string());
  EXPECT_EQ(masked, numbers::mask_path(file));
  user.answers(Answer::allow_once);
  EXPECT_EQ(text_of(read(masked)), "hello");
  EXPECT_EQ(log.lines().back().at("target").as_string(), masked);
}

TEST_F(Files, FollowChangesAndReadNothingTwice) {
  write("old/deep/a.txt");
  const fs::path gone = write("b.txt");
  search();
  fs::rename(root / "old", root / "new");
  fs::remove(gone);
  write("c.png");
  news.tell({.folders = {root, home.path}, .trees = {root / "old", root / "new", home.path}});
  EXPECT_THAT(search(), UnorderedElementsAre("new/deep/a.txt", "c.png"));
  EXPECT_EQ(reader.reads, 3);

  news.watches_left = false;
  news.tell({.lost = true});
  write("d.mp3");
  news.tell({});
  EXPECT_THAT(search(R"({"query": "d.m"})"), ElementsAre("d.mp3"));
  keeper.reset();
  EXPECT_EQ(cache.size(), 2U);
  cache.records.begin()->second = "{";
  start_keeper();
  EXPECT_EQ(search().size(), 3U);
  EXPECT_EQ(reader.reads, 4);
}

TEST_F(Files, SayWhileTheyIndexAndPassOverWhatChangesMeanwhile) {
  reader.held = true;
  for (const char* name : {"1.txt", "2.txt", "3.txt", "4.txt", "gone.png", "changed.png"}) write(name);
  const json::value result = parse_json(text_of(call("life_admin")));
  EXPECT_EQ(result.at("indexing"), true);
  EXPECT_TRUE(eventually([&] { return keeper->progress()->unread == 6; }));
  fs::remove(root / "gone.png");
  write("changed.png", "damaged");
  reader.held = false;
  EXPECT_THAT(lines(ask("life_admin").at("needs_a_look")), ElementsAre());
  EXPECT_EQ(reader.reads, 4);
}

TEST_F(Files, ThatCannotBeReadNeedALook) {
  write("unusual.txt", "unusual");
  for (int count = 0; count < 50; ++count) write(fmt::format("x{}.txt", count), "damaged");
  write("z.txt", "Invoice\nTotal ?");
  const json::object result = ask("spending");
  EXPECT_EQ(lines(result.at("needs_a_look"), {"path", "kind", "why"}).at(0),
            "z.txt invoice Its total is not certain.");
  EXPECT_EQ(lines(result.at("needs_a_look"), {"path", "why"}).at(1), "unusual.txt A program is missing.");
  EXPECT_EQ(result.at("more_need_a_look"), 2);
  keeper.reset();
  start_keeper();
  EXPECT_EQ(ask("spending"), result);
  EXPECT_EQ(reader.reads, 53);
}

TEST_F(Files, SumUpPersonalPapersAndTaxForms) {
  const std::string soon = iso8601(date_now() + 240h).substr(0, 10);
  write("a.txt", "Passport\nPassport no: X1234567\nExpires 2001-04-15");
  write("b.txt", "Lease\nTenant: A\nEnd date: 2199-01-01");
  write("c.txt", "Insurance\nPolicy number: 1\nExpires " + soon);
  write("d.txt", "my card 4111111111111111");
  write("e.txt", "Form W-2\nTax year 2022\nEmployer: Acme");
  write("f.txt", "Form W-2\nWages");
  const json::object result = ask("life_admin");
  EXPECT_THAT(lines(result.at("papers"), {"path", "kind", "expires", "sensitive"}),
              ElementsAre("c.txt insurance " + soon + " []", "b.txt lease 2199-01-01 []",
                          R"(a.txt passport 2001-04-15 ["passport"])"));
  EXPECT_THAT(lines(result.at("expiring_soon")), ElementsAre("c.txt"));
  EXPECT_THAT(lines(result.at("other_sensitive").at("files"), {"path", "sensitive"}),
              ElementsAre(R"(d.txt ["card"])"));
  EXPECT_THAT(lines(ask("tax_papers").at("papers"), {"path", "year", "issuer"}),
              ElementsAre("e.txt 2022 Acme", "f.txt - -"));
  EXPECT_THAT(lines(ask("tax_papers", R"({"year": 2022})").at("papers")), ElementsAre("e.txt"));
}

TEST_F(Files, CountEachPurchaseOnceAndKeepCurrenciesApart) {
  const std::string cafe = "Corner Cafe\nReceipt\nTotal €3.10\n2024-03-04 ";
  write("a.txt", cafe + "09:15");
  write("a copy.txt", cafe + "09:15\n");
  write("b.txt", cafe + "15:40");
  write("c.txt", "Ink Shop\nReceipt\nTotal $0.20\n2024-03-31");
  write("d.txt", "Pen Shed\nReceipt\nTotal $0.20\n2024-03-31");
  const std::string rows =
      "Date,Payee,Amount (EUR)\n2024-03-05,CORNER CAFE "
      "12,-3.10\n2024-03-06,Bus,-3.10\n2024-03-06,Bus,-3.10\n2024-03-07,Aunt,1.00\n";
  write("march.csv", rows);
  write("spring.csv", rows + "2024-04-01,Bus,-3.10");
  const json::object result = ask("spending", R"({"from": "2024-03", "to": "2024-03"})");
  EXPECT_THAT(lines(result.at("items"), {"path", "total"}),
              ElementsAre("c.txt 0.20", "d.txt 0.20", "march.csv -1.00", "march.csv 3.10", "march.csv 3.10",
                          "a copy.txt 3.10", "b.txt 3.10"));
  EXPECT_THAT(lines(result.at("by_month"), {"month", "currency", "total", "received"}),
              ElementsAre("2024-03 USD 0.40 0.00", "2024-03 EUR 11.40 1.00"));
  EXPECT_THAT(lines(result.at("by_currency"), {"currency", "spent"}), ElementsAre("EUR 12.40", "USD 0.40"));
  EXPECT_EQ(result.at("items").at(5).at("also_in").as_array().size(), 3U);
}

TEST_F(Files, AnEmptySearchNamesTheFoldersThatFit) {
  write("Summer Trip/IMG_1.jpg");
  EXPECT_EQ(ask("search_files", R"({"query": "trip photos"})").at("folders"),
            json::array{(root / "Summer Trip").native()});
  EXPECT_THAT(to_text(ask("search_files", R"({"query": "zebra"})").at("hint")), HasSubstr("Only file names"));
}

TEST_F(Files, BoundTheirSums) {
  std::string rows = "Date,Payee,Amount\n";
  for (int shop = 0; shop < 130; ++shop) rows += fmt::format("2024-03-05,Shop {},-1.00\n", shop);
  write("bank.csv", rows);
  const json::object result = ask("spending");
  EXPECT_EQ(result.at("by_merchant_left_out"), "10 more. Ask for a shorter period.");
  EXPECT_EQ(result.at("by_currency").at(0).at("total"), "130.00");
}

TEST_F(Files, AreReadInPartsAfterACardThatWarns) {
  search();
  write("p.txt", "Passport\nSurname: É\nSSN 536-22-1234, 4111111111111111\n" + std::string(20'000, 'z'));
  user.answers(Answer::allow_once);
  EXPECT_THAT(text_of(read("~/Documents/p.txt")),
              testing::EndsWith("[54 characters left out. Call again with offset 20000.]"));
  const gate::Notice notice = user.cards().back().notice;
  EXPECT_EQ(notice.facts.at(1).value, "Passport");
  EXPECT_EQ(notice.facts.at(2).value, "Characters 1 to 20000 of 20054");
  EXPECT_THAT(
      notice.warnings,
      ElementsAre(
          "This document holds a passport number, a payment card number and a social security number."));
  EXPECT_EQ(text_of(read("~/Documents/p.txt", 20'000)), std::string(54, 'z'));
  EXPECT_EQ(text_of(read(write("s.txt", "scan"))), "scan\n\n[Pages are left out.]");
}

TEST_F(Files, ThatFailTheirChecksRaiseNoCard) {
  search();
  std::ofstream(home.path / "secret.txt") << "x";
  fs::create_symlink(home.path / "secret.txt", root / "link.txt");
  for (const fs::path& path :
       {root / "link.txt", root / "../secret.txt", write(".ssh/key"), home.path / "Documents2/a"}) {
    EXPECT_EQ(outcome_of(read(path)), "blocked") << path;
  }
  EXPECT_EQ(outcome_of(read(root / "no/such.txt")), "not_found");
  EXPECT_EQ(outcome_of(read(root / "sub")), "invalid_params");
  EXPECT_EQ(outcome_of(read(write("a.txt"), 5)), "invalid_params");
  EXPECT_THAT(text_of(read(write("blank.txt", " \n"))), HasSubstr("No text"));
  EXPECT_EQ(user.cards().size(), 1U);
}

TEST_F(Files, ThatChangeUnderTheCardAreNotRead) {
  search();
  const fs::path file = write("a.txt");
  user.follows([&](const gate::Card&) { return write("a.txt", "other"), Answer::allow_once; });
  EXPECT_EQ(outcome_of(read(file)), "stale");
  user.follows([&](const gate::Card&) { return change(gate::change::Files{false}), Answer::allow_once; });
  EXPECT_EQ(outcome_of(read(file)), "disabled");
}

struct UnreadableRules : store::Rules {
  using Rules::Rules;
  std::atomic<int> asked = 0;
  gate::Settings settings() override { ++asked, fail(Code::failed, "damaged"); }
};

TEST_F(Files, AreKeptThroughRulesThatCannotBeRead) {
  UnreadableRules rules(state.database);
  const Access broken({gate, rules, config, home.path});
  Signal changed;
  const Keeper patient(broken, {reader, cache}, {&changed});
  EXPECT_TRUE(eventually([&] { return changed.notify(), rules.asked > 1; }));
}

}  // namespace
}  // namespace deskgate::tools::files
