#include <gmock/gmock.h>
#include <unistd.h>

#include "procfs/files.h"
#include "procfs/process.h"

namespace deskgate::procfs {
namespace {

using namespace std::string_view_literals;

std::string stat_line(const std::string& name, const std::string& state, int threads) {
  return "7 (" + name + ") " + state + " 5 7 7 0 -1 2097216 0 0 0 0 100 200 0 0 20 0 " +
         std::to_string(threads) + " 0 400 0 3 0\n";
}

TEST(Stat, TakesAnyName) {
  for (const std::string name : {"sh", "", "a) R 1 (b", "two\nlines", "PPid:\t1"}) {
    const Stat stat = parse_stat(stat_line(name, "S", 1)).value_or(Stat{});
    EXPECT_EQ(stat.name, name);
    EXPECT_EQ(stat.parent, 5);
    EXPECT_TRUE(stat.kernel);
    EXPECT_DOUBLE_EQ(stat.cpu_seconds * 4, stat.started * 3);
    EXPECT_EQ(stat.resident_bytes, 3 * ::getpagesize());
  }
  for (const char* broken : {"", "7 (sh) S 5", "7 )sh( S", "sh) 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2"})
    EXPECT_FALSE(parse_stat(broken)) << broken;
}

TEST(Stat, AZombieWithThreadsLivesOn) {
  EXPECT_TRUE(parse_stat(stat_line("sh", "Z", 1)).value_or(Stat{}).ended);
  EXPECT_FALSE(parse_stat(stat_line("sh", "Z", 2)).value_or(Stat{.ended = true}).ended);
}

TEST(Process, IsReadFromProc) {
  EXPECT_EQ(parent_of(::getpid()), ::getppid());
  EXPECT_EQ(parent_of(0), 0);
  EXPECT_THAT(arguments_of(::getpid()).at(0), testing::EndsWith("procfs_test"));
  EXPECT_THAT(executable_of(::getpid()).path, testing::EndsWith("/procfs_test"));
  EXPECT_THAT(numbered_in("/proc"), testing::Contains(::getpid()));
  EXPECT_THAT(parse_arguments("a\0\0b c\0\0\0"sv), testing::ElementsAre("a", "", "b c"));
}

TEST(Numbers, AreExactOrZero) {
  EXPECT_EQ(count_after("a: 1\nb:\t 9007199254740993 kB", "\nb:"), 9'007'199'254'740'993U);
  for (const char* broken : {"", "-1", "nan", "99999999999999999999"})
    EXPECT_EQ(count_in(broken), 0) << broken;
  EXPECT_EQ(number_after("some avg10=1.50 avg60=2", "avg10="), 1.5);
}

}  // namespace
}  // namespace deskgate::procfs
