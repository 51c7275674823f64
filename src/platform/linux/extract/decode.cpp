#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "base/failure.h"
#include "base/pattern.h"
#include "base/utf8.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/limits.h"

namespace deskgate::platform::formats {
namespace {

// On a few lines of Western text the detector guesses, and would turn "é" and "€" into other letters.
std::string encoding_of(std::string_view bytes) {
  // The detector offers these only for bytes that are valid in them, which a short text rarely is by chance.
  static const RE2 kEastAsian("Shift_JIS|GB18030|Big5|EUC-..");
  constexpr int kConfident = 70;
  if (bytes.find('\0') == std::string::npos && utf8::scrub(std::string(bytes)) == bytes) return "UTF-8";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  const auto is_high = [](char byte) { return static_cast<unsigned char>(byte) > 0x7f; };
  const bool western = std::ranges::count_if(bytes, is_high) * 4 < std::ssize(bytes);
  int count = 0;
  const UCharsetMatch** found = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(found, count)) {
    const std::string_view name = ucsdet_getName(match, &status);
    if (ucsdet_getConfidence(match, &status) >= kConfident || (!western && full_match(name, kEastAsian)))
      return std::string(name);
  }
  return count > 0 && !western ? ucsdet_getName(found[0], &status) : "windows-1252";
}

}  // namespace

std::string decode(std::string_view bytes, const std::string& encoding) {
  std::string name = encoding.empty() ? encoding_of(bytes) : encoding;
  // As browsers do: what says Latin-1 has Windows' quotes and euro sign.
  if (icu::UnicodeString(name.c_str()).caseCompare("ISO-8859-1", 0) == 0) name = "windows-1252";
  const icu::UnicodeString points(bytes.data(), static_cast<int>(bytes.size()), name.c_str());
  if (points.isBogus() != 0) return decode(bytes);
  std::string text;
  return points.toUTF8String(text);
}

void check_size(std::size_t bytes) {
  if (bytes > kMostTextBytes)
    fail(Code::failed, "The file has more than {} MB of text.", kMostTextBytes / 1'000'000);
}

}  // namespace deskgate::platform::formats
