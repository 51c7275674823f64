// Outside text on its way to a card, a log or a request.
#include "base/text.h"

#include <algorithm>

#include "base/url.h"
#include "base/utf8.h"
#include "fuzz/target.h"
#include "tools/filetools/page_ranges.h"
#include "tools/masking/key_mask.h"
#include "tools/masking/secrets.h"
#include "tools/numbers/numbers.h"

namespace deskgate::fuzz {
namespace {

void mask_a_key(std::string_view input) {
  constexpr std::string_view kKey = "s3cr3t/k3y+s3cr3t";
  tools::masking::KeyMask mask;
  mask.add("name", kKey);
  const std::string text = fmt::format("{0}{1}{0}", input, kKey);
  std::string masked;
  const std::size_t step = (input.size() % 7) + 1;
  for (std::size_t at = 0; at < text.size(); at += step) masked += mask.feed(text.substr(at, step));
  require((masked + mask.finish()).find(kKey) == std::string::npos, "a key is masked however it is cut up");
}

void read_text(std::string_view input) {
  const std::string shown = visible(input);
  require(shown == utf8::scrub(shown), "what is shown is UTF-8");
  require(
      std::ranges::none_of(utf8::decode(shown),
                           [](char32_t point) { return point < ' ' || point == 0x202E || point == 0x200B; }),
      "nothing that is shown is invisible");
  require(utf8::length(shorten(input, 5)) <= 6, "text is cut to its limit");
  tools::masking::mask_secrets(std::string(input));
  tools::numbers::mask_numbers(input);
  mask_a_key(input);

  Url url;
  if (accepts([&] { url = Url::parse(input); }))
    require(Url::parse(url.text()).origin == url.origin, "the origin that is compared is the one contacted");
  accepts([&] {
    for (const auto& range : tools::filetools::read_page_ranges(input, 9))
      require(range.first >= 1 && range.first <= range.last && range.last <= 9, "pages are in the document");
  });
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_text)
