// The metadata of images, as deskgate-file-tools reads and strips it.
#include "fuzz/target.h"
#include "platform/linux/filetools/worker/metadata.h"

namespace deskgate::fuzz {
namespace {

void read_images(std::string_view input) {
  using namespace platform::filetools;
  accepts([&] {
    const int orientation = orientation_in(input);
    require(orientation >= 1 && orientation <= 8, "an orientation is one of eight");
  });
  accepts([&] { read_png_header(input); });
  for (const auto strip : {strip_png, strip_webp}) {
    std::string stripped;
    if (accepts([&] { stripped = strip(input); }))
      require(strip(stripped) == stripped, "nothing is left to strip");
  }
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_images)
