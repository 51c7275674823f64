#include "platform/linux/filetools/worker/metadata.h"

#include <zlib.h>

#include <bit>
#include <set>

#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {
namespace {

using namespace std::string_literals;
using std::endian;

// Zero past the end.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t size, endian order) {
  if (at + size > bytes.size()) return 0;
  std::size_t number = 0;
  for (std::size_t index = 0; index < size; ++index) {
    number = number << 8U |
             static_cast<unsigned char>(bytes[at + (order == endian::big ? index : size - 1 - index)]);
  }
  return number;
}

std::string four_bytes(std::size_t number, endian order) {
  std::string bytes;
  for (; bytes.size() < 4; number >>= 8U) bytes += static_cast<char>(number);
  if (order == endian::big) std::ranges::reverse(bytes);
  return bytes;
}

struct Chunk {
  std::string_view type;
  std::string_view data;
  std::string_view whole;
};

constexpr std::size_t kPngSignature = 8;

void each_png_chunk(std::string_view png, const std::function<void(const Chunk&)>& visit) {
  constexpr std::size_t kAround = 12;
  for (std::string_view rest = png.substr(kPngSignature);;) {
    const std::size_t size = number_at(rest, 0, 4, endian::big);
    if (size + kAround > rest.size()) damaged("PNG");
    const Chunk chunk{rest.substr(4, 4), rest.substr(8, size), rest.substr(0, size + kAround)};
    visit(chunk);
    if (chunk.type == "IEND") return;
    rest.remove_prefix(chunk.whole.size());
  }
}

}  // namespace

int orientation_in(std::string_view exif) {
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  if (exif.starts_with(kExifMark)) exif.remove_prefix(kExifMark.size());
  const endian order = exif.starts_with("MM") ? endian::big : endian::little;
  const std::size_t table = number_at(exif, 4, 4, order);
  for (std::size_t index = 0; index < number_at(exif, table, 2, order); ++index) {
    const std::size_t entry = table + 2 + index * kEntryBytes;
    const std::size_t value = number_at(exif, entry + 8, 2, order);
    if (number_at(exif, entry, 2, order) == kOrientationTag && value >= 1 && value <= 8)
      return static_cast<int>(value);
  }
  return 1;
}

std::string exif_of(int orientation) {
  // A big-endian header, a table of one entry, which is one short, and no further table.
  return "MM\0*\0\0\0\x08"s + "\0\x01"s + "\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         std::string(6, '\0');
}

PngHeader read_png_header(std::string_view png) {
  PngHeader header;
  each_png_chunk(png, [&](const Chunk& chunk) {
    const std::size_t first = number_at(chunk.data, 0, 4, endian::big);
    if (chunk.type == "IHDR") header = {first, number_at(chunk.data, 4, 4, endian::big)};
    if (chunk.type == "acTL") header.frames = first;
    if (chunk.type == "iCCP") header.has_profile = true;
  });
  return header;
}

std::string strip_png(std::string_view png) {
  static const std::set<std::string_view> kNeeded{"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "gAMA",
                                                  "cHRM", "sRGB", "iCCP", "cICP", "mDCV", "cLLI",
                                                  "sBIT", "bKGD", "pHYs", "acTL", "fcTL", "fdAT"};
  std::string stripped(png.substr(0, kPngSignature));
  each_png_chunk(png, [&](const Chunk& chunk) {
    if (kNeeded.contains(chunk.type)) stripped += chunk.whole;
    if (chunk.type != "eXIf" || orientation_in(chunk.data) == 1) return;
    const std::string body = "eXIf" + exif_of(orientation_in(chunk.data));
    const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    stripped += four_bytes(body.size() - 4, endian::big) + body + four_bytes(sum, endian::big);
  });
  return stripped;
}

std::string strip_webp(std::string_view webp) {
  static const std::set<std::string_view> kNeeded{"VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "ANIM", "ANMF"};
  constexpr std::size_t kHead = 8;
  constexpr char kHasExif = 0x08;
  constexpr char kHasXmp = 0x04;
  std::string body = "WEBP";
  int orientation = 1;
  for (std::string_view rest = webp.substr(0, kHead + number_at(webp, 4, 4, endian::little)).substr(12);
       !rest.empty();) {
    const std::size_t size = number_at(rest, 4, 4, endian::little);
    if (kHead + size > rest.size()) damaged("WebP");
    const std::string_view whole = rest.substr(0, kHead + size + size % 2);
    if (kNeeded.contains(whole.substr(0, 4))) body += whole;
    if (whole.starts_with("EXIF")) orientation = orientation_in(whole.substr(kHead));
    rest.remove_prefix(whole.size());
  }
  if (body.starts_with("WEBPVP8X")) {
    char& flags = body.at(4 + kHead);
    flags = static_cast<char>((flags & ~(kHasExif | kHasXmp)) | (orientation != 1 ? kHasExif : 0));
    const std::string exif = exif_of(orientation);
    if (orientation != 1) body += "EXIF" + four_bytes(exif.size(), endian::little) + exif;
  }
  return "RIFF" + four_bytes(body.size(), endian::little) + body;
}

}  // namespace deskgate::platform::filetools
