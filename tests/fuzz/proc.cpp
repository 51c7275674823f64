// The text of /proc, parts of which any process can choose.
#include "fuzz/target.h"
#include "procfs/process.h"

namespace deskgate::fuzz {
namespace {

void read_proc(std::string_view input) {
  procfs::parse_stat(input);
  procfs::parse_arguments(input);
  procfs::count_after(input, "MemTotal:");
  procfs::number_after(input, "avg10=");

  const auto stat =
      procfs::parse_stat(fmt::format("7 ({}) S 5 7 7 0 -1 0 0 0 0 0 1 2 0 0 20 0 1 0 4 0 3 0\n", input));
  require(stat && stat->name == input && stat->parent == 5 && !stat->ended, "no name can forge a field");
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_proc)
