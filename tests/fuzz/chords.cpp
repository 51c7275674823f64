// Keys as agents name them.
#include "fuzz/target.h"
#include "tools/apps/chord.h"

namespace deskgate::fuzz {
namespace {

void read_chords(std::string_view input) {
  accepts([&] {
    for (const apps::Chord& chord : apps::parse_chords(input)) {
      require((chord.character == 0) != chord.name.empty(), "a chord has one key");
      require(!chord.name.starts_with("super"), "the desktop's own key is refused");
    }
  });
  accepts([&] { apps::chords_for(input); });
  accepts([&] { apps::parse_modifiers({std::string(first_line(input)), std::string(input)}); });
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_chords)
