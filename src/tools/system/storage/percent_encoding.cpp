#include "tools/system/storage/percent_encoding.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"

namespace deskgate::tools::system {

std::string percent_encode(std::string_view bytes) {
  std::string text;
  for (const char& byte : bytes) {
    text += is_word({&byte, 1}, "/-_.~") ? std::string(1, byte)
                                         : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return text;
}

std::string percent_decode(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16);
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace deskgate::tools::system
