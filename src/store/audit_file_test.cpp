#include "store/audit_file.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "fakes/world.h"

namespace deskgate::store {
namespace {

using testing::HasSubstr;

std::int64_t bytes_on_disk(const std::string& file) {
  struct stat status {};
  ::stat(file.c_str(), &status);
  return status.st_blocks * 512;
}

TEST(AuditFile, AFloodOfReadsPushesNoChangeOut) {
  const fakes::Folder folder;
  const std::string file = folder.path / "log";
  AuditFile log(file, 100);
  const auto flood = [&](const char* outcome) {
    for (int line = 0; line < 50; ++line)
      log.write({{"target", R"("outcome":"started")"}, {"outcome", outcome}});
  };
  log.write({{"tool", "click"}, {"outcome", "started"}});
  log.write({{"tool", "manage deskgate"}, {"outcome", "ok"}, {"caller", "The user"}});
  flood("ok");
  EXPECT_THAT(fakes::contents_of(file + ".5"),
              testing::MatchesRegex("[^\n]*click[^\n]*\n[^\n]*manage[^\n]*\n"));

  flood("started");
  EXPECT_THAT(fakes::contents_of(file + ".6"), HasSubstr("started"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 7);
}

TEST(AuditFile, HoldsRoomForAFullDiskOnlyInTheNewestFile) {
  const fakes::Folder folder;
  const std::string file = folder.path / "log";
  AuditFile log(file, 1);
  log.write({});
  log.write({});
  EXPECT_GE(bytes_on_disk(file), AuditFile::kSpareBytes);
  EXPECT_LT(bytes_on_disk(file + ".1"), AuditFile::kSpareBytes / 2);
  EXPECT_LT(std::filesystem::file_size(file), 100);
}

TEST(History, DropsItsOldestEntriesUnlessTheyCanBeActedOn) {
  State state(Database::kInMemory, "token");
  state.history.add({.title = "Trash", .data = {{"items", 1}}});
  state.history.add({.title = "Request"});
  state.history.add({.title = "Newer request"});
  state.database.run("UPDATE sqlite_sequence SET seq = 200000 WHERE name = 'history'");
  state.history.add({});
  state.history.add({});
  const auto old = state.history.page(200'000, 10);
  ASSERT_EQ(old.size(), 2);
  EXPECT_EQ(old[0].title + ", " + old[1].title, "Newer request, Trash");
}

}  // namespace
}  // namespace deskgate::store
