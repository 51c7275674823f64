#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/bytes.h"
#include "tools/masking/key_mask.h"
#include "tools/masking/secrets.h"

namespace deskgate::tools::masking {
namespace {

constexpr std::string_view kValue = "ab/ab+\"?>ab";

KeyMask mask_of_value() {
  KeyMask mask;
  mask.add("k", kValue);
  return mask;
}

TEST(KeyMask, KnowsTheUsualSpellings) {
  for (const std::string spelling :
       {R"(ab/ab+"?>ab)", R"(ab/ab+\"?>ab)", R"(ab\/ab+\"?>ab)", "ab/ab+&quot;?&gt;ab",
        "ab%2Fab%2B%22%3F%3Eab", "ab%2fab%2b%22%3f%3eab", "61622f61622b223f3e6162"}) {
    EXPECT_EQ(mask_of_value().apply(fmt::format("1 {0} 2 {0}", spelling)), "1 [key k] 2 [key k]");
  }
  for (const std::string before : {"", "a", "a:", "Bearer "}) {
    EXPECT_THAT(mask_of_value().apply(base64(before + std::string(kValue) + "\n")),
                testing::HasSubstr("[key k]"));
  }
}

TEST(KeyMask, MasksTheLongerOfTwoKeysWhole) {
  KeyMask mask;
  mask.add("short", "secret");
  mask.add("long", "secret-and-more");
  EXPECT_EQ(mask.apply("secret-and-more secret"), "[key long] [key short]");
}

TEST(KeyMask, GivesTheSameHoweverTheTextIsCut) {
  const std::array<std::string_view, 5> parts{kValue, "ab/", "a", "\n", "6162"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (int part = 0; part < 12; ++part) text += parts.at(random() % parts.size());
    KeyMask mask = mask_of_value();
    std::string masked;
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = 1 + random() % 9;
      masked += mask.feed(text.substr(at, size));
    }
    ASSERT_EQ(masked + mask.finish(), mask.apply(text));
  }
  EXPECT_EQ(mask_of_value().feed("listening\n"), "listening\n") << "A log must not lag";
}

TEST(Secrets, AreRecognisedInCommandLines) {
  const std::string token(24, 'x');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"API_TOKEN=abc DB_PASS='a b' make", "API_TOKEN=*** DB_PASS=*** make"},
      {"mysql --password hunter2 --api-key=abc db", "mysql --password *** --api-key=*** db"},
      {"curl -H 'Authorization: Basic YTpi' -u me:pw x", "curl -H 'Authorization: ***' -u me:*** x"},
      {R"(node a '{"client_secret": "abc", "n": 1}')", R"(node a '{"client_secret": ***, "n": 1}')"},
      {"psql postgres://me:pw@host/db", "psql postgres://me:***@host/db"},
      {"GET https://a/b?key=abc&page=2&access_token=d", "GET https://a/b?key=***&page=2&access_token=***"},
      {"echo ghp_" + token + " dg_" + token + " eyJa.b.c", "echo *** *** ***"},
      {"echo '-----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY-----' > a", "echo '***' > a"}};
  for (const auto& [line, masked] : cases) EXPECT_EQ(mask_secrets(line), masked);
  for (const char* plain :
       {"grep -r token src", "git log --author me", "sort --key=2 http://a:80/b", "ls task-1"}) {
    EXPECT_EQ(mask_secrets(plain), plain);
  }
}

}  // namespace
}  // namespace deskgate::tools::masking
