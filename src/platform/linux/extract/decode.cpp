#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/failure.h"
#include "base/utf8.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/limits.h"

namespace deskgate::platform::formats {
namespace {

// On a few lines of Western text the detector guesses, and would turn "é" and "€" into other letters.
std::string encoding_of(std::string_view bytes) {
  constexpr int kConfident = 70;
  if (bytes.find('\0') == std::string::npos && utf8::scrub(std::string(bytes)) == bytes) return "UTF-8";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  const bool western =
      std::ranges::count_if(bytes, [](char byte) { return static_cast<unsigned char>(byte) > 0x7f; }) * 4 <
      std::ssize(bytes);
  return match != nullptr && (!western || ucsdet_getConfidence(match, &status) >= kConfident)
             ? ucsdet_getName(match, &status)
             : "windows-1252";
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
