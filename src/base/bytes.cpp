#include "base/bytes.h"

#include <fmt/ranges.h>
#include <sodium.h>

#include <array>
#include <boost/beast/core/detail/base64.hpp>
#include <vector>

namespace deskgate {

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  randombytes_buf(random.data(), random.size());
  return fmt::format("{:02x}", fmt::join(random, ""));
}

std::string sha256_hex(std::string_view data) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(data.data()), data.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// Beast's encoder is table-driven. libsodium's runs in constant time, which a screenshot would pay for.
std::string base64(std::string_view data) {
  namespace codec = boost::beast::detail::base64;
  std::string text(codec::encoded_size(data.size()), '\0');
  codec::encode(text.data(), data.data(), data.size());
  return text;
}

}  // namespace deskgate
