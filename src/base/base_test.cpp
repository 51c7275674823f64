#include <fcntl.h>
#include <gmock/gmock.h>

#include <random>

#include "base/bytes.h"
#include "base/date.h"
#include "base/descriptor.h"
#include "base/failure.h"
#include "base/finally.h"
#include "base/json.h"
#include "base/rest.h"
#include "base/signal.h"
#include "base/size.h"
#include "base/text.h"
#include "base/url.h"
#include "base/utf8.h"
#include "base/version.h"

namespace deskgate {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using testing::ThrowsMessage;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

TEST(Visible, ShowsWhatWouldBeHidden) {
  const Cases cases{
      {"Grüße <b>Привет</b> 中文 👍 e\u0301", "Grüße <b>Привет</b> 中文 👍 e\u0301"},
      {"a\nb\tc\rd", R"(a⟨\n⟩b⟨\t⟩c⟨\r⟩d)"},
      {"\x1b[2J", R"(⟨\u001B⟩[2J)"},
      {utf8::encode(std::u32string{0x202E, 'a', 0x200B}), R"(⟨\u202E⟩a⟨\u200B⟩)"},
      {"a\u00A0b\u2800c\u3164d\u2028", R"(a⟨\u00A0⟩b⟨\u2800⟩c⟨\u3164⟩d⟨\u2028⟩)"},
      {"a        b", "a        b"},
      {"a" + repeated(" ", 200) + "b", "a⟨200 spaces⟩b"},
      {"a" + repeated("\n", 200) + "b", R"(a⟨200 × \n⟩b)"},
      {"a" + repeated(" \n", 200) + "b", R"(a ⟨\n⟩ ⟨\n⟩ ⟨\n⟩⟨394 invisible characters, with 197 × \n⟩b)"},
      {repeated(" \t", 200), R"( ⟨\t⟩ ⟨\t⟩ ⟨\t⟩⟨394 invisible characters⟩)"},
      {"e" + repeated("\u0301", 50), R"(e⟨50 × \u0301⟩)"},
      {"⟨200 spaces⟩", R"(⟨\u27E8⟩200 spaces⟩)"},
      {"a\xFF", "a\uFFFD"}};
  for (const auto& [text, shown] : cases) EXPECT_EQ(visible(text), shown);
  EXPECT_EQ(visible("a\n\nb\n", Lines::many), "a⟨2 × \\n⟩\nb⟨\\n⟩");
}

TEST(Visible, NoMixOfPaddingTakesRoom) {
  const std::array kBlanks{" ", "\n", "\t", "\r", "\u00A0", "\u200B", "\u2800"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text = "ls";
    for (int run = 0; run < 300; ++run)
      text += repeated(kBlanks.at(random() % kBlanks.size()), 1 + round % 12);
    const std::string shown = visible(text + "rm", Lines::many);
    ASSERT_LT(utf8::length(shown), 150) << shown;
    ASSERT_LE(std::ranges::count(shown, '\n'), 4) << shown;
    ASSERT_TRUE(shown.ends_with("rm"));
  }
}

TEST(Text, FoldsShortensTrimsAndCounts) {
  EXPECT_EQ(fold("GRÜẞE Я"), "grüsse я");
  EXPECT_EQ(shorten("äöü", 3), "äöü");
  EXPECT_EQ(shorten("äöü", 2), "äö…");
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  EXPECT_EQ(count_of(1, "file"), "1 file");
  EXPECT_EQ(count_of(0, "file"), "0 files");
  EXPECT_TRUE(is_word("aZ09-", "-"));
  for (const char* other : {"", "a b", "ä", "a-"}) EXPECT_FALSE(is_word(other, "_")) << other;
}

TEST(Size, HasAtMostThreeDigits) {
  EXPECT_EQ(size_text(999), "999 B");
  EXPECT_EQ(size_text(1'500), "1.5 kB");
  EXPECT_EQ(size_text(999'500), "1.0 MB");
  EXPECT_EQ(size_text(UINT64_MAX), "18 EB");
}

TEST(Utf8, ReplacesWhatIsInvalid) {
  EXPECT_EQ(utf8::decode("a👍\xC0\xED\xA0"), U"a👍\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(utf8::encode(U"aä中👍"), "aä中👍");
  EXPECT_EQ(utf8::scrub("ä\xE4"), "ä\uFFFD");
  EXPECT_EQ(utf8::scrub("ä"), "ä");
  EXPECT_EQ(utf8::length("aä中👍"), 4);
}

TEST(Json, IsLimitedOnTheWayInAndValidOnTheWayOut) {
  EXPECT_TRUE(parse_json(repeated("[", 64) + repeated("]", 64)).is_array());
  EXPECT_THAT([] { parse_json(repeated("[", 65)); },
              ThrowsMessage<Failure>(HasSubstr("more than 64 levels")));
  for (const char* wrong : {"", "{", "{} x", "\"\xFF\""}) {
    EXPECT_THAT([&] { parse_json(wrong); }, ThrowsMessage<Failure>(HasSubstr("not valid JSON"))) << wrong;
  }
  EXPECT_EQ(to_text(json::array{"a\xFF\n"}), "[\"a\uFFFD\\n\"]");
}

TEST(Bytes, MatchTheStandardsExamples) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
  EXPECT_THAT(random_hex(16), MatchesRegex("[0-9a-f]{32}"));
  EXPECT_NE(random_hex(16), random_hex(16));
}

TEST(Names, AreSpelledAsInTheCode) {
  EXPECT_EQ(name_of(Code::no_display), "no_display");
  EXPECT_EQ(named<Effect>("partial"), Effect::partial);
  EXPECT_EQ(named<Effect>("Partial"), std::nullopt);
  EXPECT_EQ(named<Effect>(std::string("none\0x", 6)), std::nullopt);
  EXPECT_THAT(names_of<Effect>(), testing::ElementsAre("none", "partial", "unknown"));
  const Failure failure(Code::stale, "Gone.");
  EXPECT_EQ(std::pair(failure.code(), failure.effect()), std::pair(Code::stale, Effect::none));
  EXPECT_THAT(std::string(version()), MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST(Date, IsWrittenInUtc) {
  EXPECT_EQ(iso8601(Date(std::chrono::milliseconds(1'709'168'645'007))), "2024-02-29T01:04:05.007Z");
  EXPECT_GT(iso8601(date_now()), "2024");
}

TEST(Url, HasOneSpellingOfItsOrigin) {
  const Cases cases{{"HTTPS://API.Example.com:443", "https://api.example.com /"},
                    {"http://example.com:080/A?b=C#d", "http://example.com /A?b=C"},
                    {"https://example.com:80?x=@y", "https://example.com:80 /?x=@y"},
                    {"https://example.com#@other.example/", "https://example.com /"},
                    {"http://[::1]:8080//a", "http://[::1]:8080 //a"},
                    {"http://[::1]", "http://[::1] /"}};
  for (const auto& [text, parts] : cases) {
    const Url url = Url::parse(text);
    EXPECT_EQ(url.origin + " " + url.target, parts);
  }
  EXPECT_EQ(Url::parse("https://a").text(), "https://a/");
  EXPECT_TRUE(Url::parse("https://a").is_encrypted());
  for (const char* own : {"http://localhost", "http://127.0.0.1:1", "http://[::1]"}) {
    EXPECT_TRUE(Url::parse(own).is_loopback());
  }
  EXPECT_FALSE(Url::parse("http://localhost.example.com").is_loopback());
}

TEST(Url, RefusesWhatParsersReadDifferently) {
  const Cases cases{{"example.com", "must start with"},
                    {"https", "must start with"},
                    {"file:///a", "must start with"},
                    {"https://a.example@b.example", "user name"},
                    {"https://a.example\\.b.example", "backslashes"},
                    {"https://a.example/\r\nHost: b", "no spaces"},
                    {"https://ä.example", "punycode"},
                    {"https:///a", "invalid host"},
                    {"https://a%2eexample", "invalid host"},
                    {"https://[::1%25lo]", "invalid host"},
                    {"https://a:", "invalid port"},
                    {"https://a:65979", "invalid port"},
                    {"https://a:1x", "invalid port"}};
  for (const auto& wrong : cases) {
    EXPECT_THAT([&] { Url::parse(wrong.first); }, ThrowsMessage<Failure>(HasSubstr(wrong.second)))
        << wrong.first;
  }
}

TEST(Scopes, CleanUpOnce) {
  int number = -1;
  bool left = false;
  {
    const Finally leave([&] { left = true; });
    Descriptor owner;
    EXPECT_FALSE(owner);
    {
      Descriptor opened(::open(".", O_RDONLY));
      number = opened.get();
      owner = std::move(opened);
    }
    EXPECT_NE(::fcntl(number, F_GETFD), -1);
    EXPECT_FALSE(left);
  }
  EXPECT_EQ(::fcntl(number, F_GETFD), -1);
  EXPECT_TRUE(left);
}

TEST(Signal, TellsOnlyThoseWhoStillListen) {
  Signal signal;
  std::string heard;
  auto first = signal.listen([&] { heard += 'a'; });
  const auto second = signal.listen([&] { heard += 'b'; });
  signal.notify();
  first.reset();
  signal.notify();
  EXPECT_EQ(heard, "abb");
}

TEST(Utf8, AnInvalidByteIsFoundAtAnyPlace) {
  for (std::size_t place = 0; place < 20; ++place) {
    const std::string before(place, 'a');
    EXPECT_EQ(utf8::scrub(fmt::format("{0}{1}{0}é", before, "\xFF")), fmt::format("{0}\uFFFD{0}é", before));
  }
}

TEST(Json, HasNoInfinity) {
  EXPECT_THROW(parse_json(R"({"a": [-1e999]})"), Failure);
  EXPECT_EQ(to_text(parse_json(R"({"a": [1e300]})")), R"({"a":[1E300]})");
}

TEST(Rest, EndsWithItsTimeOrOnStop) {
  std::stop_source stop;
  EXPECT_TRUE(rest(1ms, stop.get_token()));
  stop.request_stop();
  EXPECT_FALSE(rest(1h, stop.get_token()));
}

}  // namespace
}  // namespace deskgate
