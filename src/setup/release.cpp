#include "setup/release.h"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <sodium.h>

#include <optional>

#include "base/failure.h"

namespace deskgate::setup {
namespace {

// A key and a signature each start with two letters for the algorithm, then the key's id.
constexpr std::size_t kAlgorithmBytes = 2;
constexpr std::size_t kIdBytes = 8;
constexpr std::size_t kHeadBytes = kAlgorithmBytes + kIdBytes;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* room_in(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

[[noreturn]] void distrust(std::string_view why) {
  fail(Code::blocked, "The release cannot be trusted: {}.", why);
}

std::string decode(std::string_view base64, std::size_t size, std::string_view what) {
  std::string bytes(size, '\0');
  std::size_t decoded = 0;
  const int status = ::sodium_base642bin(room_in(bytes), size, base64.data(), base64.size(), "\r", &decoded,
                                         nullptr, sodium_base64_VARIANT_ORIGINAL);
  if (status != 0 || decoded != size) distrust(fmt::format("{} is not in minisign's form", what));
  return bytes;
}

std::string blake2b(std::string_view text) {
  std::string digest(crypto_generichash_BYTES_MAX, '\0');
  ::crypto_generichash(room_in(digest), digest.size(), bytes_of(text), text.size(), nullptr, 0);
  return digest;
}

bool is_signed(std::string_view message, std::string_view signature, std::string_view key) {
  return ::crypto_sign_verify_detached(bytes_of(signature), bytes_of(message), message.size(),
                                       bytes_of(key)) == 0;
}

}  // namespace

Version Version::parse(std::string_view text) {
  Version version;
  auto& [major, minor, patch] = version.numbers;
  if (!RE2::FullMatch(std::string(text), R"((\d+)\.(\d+)\.(\d+))", &major, &minor, &patch)) {
    fail(Code::invalid_params, "`{}` is no version.", text);
  }
  return version;
}

std::string Version::text() const {
  return fmt::format("{}", fmt::join(numbers, "."));
}

Manifest::Manifest(std::string text, std::string_view signature, std::string_view public_key)
    : text_(std::move(text)) {
  std::string first;
  std::string comment;
  std::string second;
  RE2::FullMatch(std::string(signature), R"(.*\n(.*)\ntrusted comment: (.*?)\r?\n(.*)\n?)", &first, &comment,
                 &second);
  const std::string of_text = decode(first, kHeadBytes + crypto_sign_BYTES, "its signature");
  const std::string of_comment = decode(second, crypto_sign_BYTES, "its signature");
  const std::string key = decode(public_key, kHeadBytes + crypto_sign_PUBLICKEYBYTES, "this build's key");

  if (of_text.substr(kAlgorithmBytes, kIdBytes) != key.substr(kAlgorithmBytes, kIdBytes)) {
    distrust("it is signed with another key than the one built in");
  }
  if (!is_signed(blake2b(text_), of_text.substr(kHeadBytes), key.substr(kHeadBytes)) ||
      !is_signed(of_text.substr(kHeadBytes) + comment, of_comment, key.substr(kHeadBytes))) {
    distrust("its manifest does not match its signature");
  }
}

Tarball Manifest::tarball_for(std::string_view machine) const {
  const RE2 line(fmt::format(R"((?m)^([0-9a-f]{{64}}) [ *](deskgate-(\d+\.\d+\.\d+)-linux-{}\.tar\.gz)\r?$)",
                             RE2::QuoteMeta(std::string(machine))));
  std::optional<Tarball> newest;
  Tarball tarball;
  std::string version;
  for (re2::StringPiece rest(text_);
       RE2::FindAndConsume(&rest, line, &tarball.sha256, &tarball.name, &version);) {
    tarball.version = Version::parse(version);
    if (!newest || tarball.version > newest->version) newest = tarball;
  }
  if (!newest) fail(Code::not_found, "The release has no tarball for {}.", machine);
  return *newest;
}

}  // namespace deskgate::setup
