#include "cli/update/updater.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/utsname.h>

#include <algorithm>

#include "base/failure.h"
#include "base/finally.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/install/installation.h"
#include "cli/install/programs.h"
#include "platform/linux/web/curl_web.h"

namespace deskgate::cli::update {
namespace {

namespace fs = std::filesystem;
using install::Errand;
using install::Installation;
using sandbox::must;
using tools::keys::Web;

constexpr std::size_t kMostTextBytes = std::size_t{1} << 20U;
constexpr std::size_t kMostTarballBytes = std::size_t{1} << 30U;
constexpr int kMostRedirects = 5;

// Code hosts answer for a release's files with the address of their storage.
std::optional<Url> redirect_in(const Web::Response& response, const Url& from) {
  const auto header =
      std::ranges::find(response.headers, "location", [](const auto& each) { return fold(each.first); });
  if (response.status / 100 != 3 || header == response.headers.end()) return std::nullopt;
  return Url::parse(header->second.starts_with('/') ? from.origin + header->second : header->second);
}

void empty_folder(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
    fs::remove_all(entry, ignored);
}

}  // namespace

Updater::Updater(std::string_view address, std::string_view public_key)
    : folder_(fmt::format("{}{}", address, address.ends_with('/') ? "" : "/")), public_key_(public_key) {}

std::optional<setup::Tarball> Updater::newer() const {
  utsname system{};
  ::uname(&system);
  const setup::Tarball tarball =
      setup::Manifest(text_of(setup::kManifest), text_of(setup::kSignature), public_key_)
          .tarball_for(system.machine);
  const auto installed = setup::Version::parse(version());
  if (tarball.version < installed) {
    fail(Code::blocked, "The release is version {}, older than the installed {}, so it is refused.",
         tarball.version.text(), version());
  }
  return tarball.version > installed ? std::optional(tarball) : std::nullopt;
}

void Updater::install(const setup::Tarball& tarball) const {
  const Installation& own = Installation::own();
  // The prefix is PLACE/lib/deskgate/current.
  const fs::path versions = own.prefix.parent_path();
  const fs::path work = versions / ".download";
  fs::create_directory(work);
  const Descriptor lock(must(::open(work.c_str(), O_RDONLY | O_CLOEXEC), "open " + work.string()));
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) fail(Code::busy, "Another update is under way.");
  if (own.newest("deskgate-update").parent_path() != own.programs) {
    fail(Code::stale, "Another version was installed just now. Try again.");
  }
  empty_folder(work);
  const Finally tidy([&] { empty_folder(work); });

  const fs::path file = work / tarball.name;
  download(tarball, file);
  Errand{.command = {"tar", "--extract", "--gzip", "--no-same-owner", "--strip-components=1", "--directory",
                     work, "--file", file},
         .holding = &lock}
      .run();
  fs::remove(file);
  if (Errand{{work / "bin/deskgate", "--version"}}.run() != "deskgate " + tarball.version.text()) {
    fail(Code::blocked, "{} holds another version than its name says.", tarball.name);
  }
  Errand{.command = {work / "install", versions.parent_path().parent_path()}, .holding = &lock}.run();
}

void Updater::fetch(std::string_view name, std::size_t most_bytes,
                    const std::function<void(std::string_view)>& take) const {
  std::size_t size = 0;
  std::exception_ptr trouble;
  const auto sink = [&](const Web::Response& head, std::string_view bytes) {
    if (head.status != 200) return false;
    // An exception must not pass through curl.
    try {
      size += bytes.size();
      if (size > most_bytes) fail(Code::blocked, "{} is over {} MiB.", name, most_bytes >> 20U);
      take(bytes);
    } catch (const Failure&) {
      trouble = std::current_exception();
    }
    return !trouble;
  };
  Web::Request request{.method = "GET",
                       .url = Url::parse(folder_ + std::string(name)),
                       .headers = {{"Accept-Encoding", "identity"}},
                       .limit = most_bytes > kMostTextBytes ? 60min : 1min,
                       .sink = sink};
  for (int redirects = 0;; ++redirects) {
    const Web::Response response = platform::CurlWeb().send(request, {});
    if (trouble) std::rethrow_exception(trouble);
    if (response.status == 200) return;
    const std::optional<Url> next = redirect_in(response, request.url);
    if (!next || redirects == kMostRedirects) {
      fail(Code::failed, "{} answered {} for {}.", request.url.origin, response.status, name);
    }
    request.url = *next;
  }
}

std::string Updater::text_of(std::string_view name) const {
  std::string text;
  fetch(name, kMostTextBytes, [&](std::string_view bytes) { text += bytes; });
  return text;
}

void Updater::download(const setup::Tarball& tarball, const std::string& file) const {
  const Descriptor out(
      must(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "write " + file));
  crypto_hash_sha256_state hash{};
  ::crypto_hash_sha256_init(&hash);
  fetch(tarball.name, kMostTarballBytes, [&](std::string_view bytes) {
    ::crypto_hash_sha256_update(&hash, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    while (!bytes.empty()) {
      bytes.remove_prefix(must(::write(out.get(), bytes.data(), bytes.size()), "write " + file));
    }
  });
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  ::crypto_hash_sha256_final(&hash, digest.data());
  if (fmt::format("{:02x}", fmt::join(digest, "")) != tarball.sha256) {
    fail(Code::blocked, "The download is not the file that the signed manifest lists.");
  }
}

}  // namespace deskgate::cli::update
