#include "platform/linux/apps/publisher.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <array>

#include "base/descriptor.h"
#include "base/failure.h"
#include "base/text.h"
#include "platform/linux/apps/glib_text.h"

namespace deskgate::platform {
namespace {

namespace fs = std::filesystem;

// Empty if the command is not installed, or fails.
std::string output_of(std::vector<const char*> command) {
  command.push_back(nullptr);
  // Each package manager has variables that would point it at another database.
  std::array<const char*, 2> environment{"LC_ALL=C", nullptr};
  gchar* output = nullptr;
  gint status = -1;
  g_spawn_sync("/", const_cast<gchar**>(command.data()), const_cast<gchar**>(environment.data()),
               G_SPAWN_STDERR_TO_DEV_NULL, nullptr, nullptr, &output, nullptr, &status, nullptr);
  const std::string text = take_string(output);
  return status == 0 ? std::string(trim(text)) : "";
}

// The source package: an app's launcher and its program are often in two packages that are built from one.
std::string debian_package(const std::string& path) {
  if (path.find_first_of("*?[\\\n") != std::string::npos) return "";
  const std::string owner = output_of({"/usr/bin/dpkg-query", "--search", path.c_str()});
  const std::string last_line = owner.substr(owner.rfind('\n') + 1);
  if (last_line.empty() || last_line.find("diversion ") != std::string::npos) return "";
  const std::string package =
      last_line.substr(0, last_line.find_first_of(", ")).substr(0, last_line.find(": "));
  return output_of({"/usr/bin/dpkg-query", "--show", "--showformat=${source:Package}", package.c_str()});
}

std::string package_of(const Program& program) {
  struct stat status {};
  if (!program.is_at_path || ::stat(program.path.c_str(), &status) != 0 || status.st_uid != 0) return "";
  const std::string path = program.path;
  std::string package = debian_package(path);
  // Older packages list /bin and /lib, which are now links into /usr.
  std::error_code error;
  if (package.empty() && path.starts_with("/usr/") && fs::equivalent(path, path.substr(4), error))
    package = debian_package(path.substr(4));
  if (package.empty())
    package = output_of({"/usr/bin/rpm", "--query", "--queryformat=%{NAME}", "--file", path.c_str()});
  if (package.empty()) package = output_of({"/usr/bin/pacman", "--query", "--quiet", "--owns", path.c_str()});
  return package;
}

std::string digest_of(const Program& program) {
  const Descriptor file(::open(program.content.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  std::vector<unsigned char> block(std::size_t{1} << 20U);
  ssize_t size = 0;
  while ((size = ::read(file.get(), block.data(), block.size())) > 0)
    crypto_hash_sha256_update(&state, block.data(), static_cast<std::size_t>(size));
  struct stat status {};
  if (size < 0 || ::fstat(file.get(), &status) != 0 || stamp_of(status) != program.stamp) {
    fail(Code::stale, "The program {} ended, changed or could not be read while it was being identified.",
         program.name);
  }
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256_final(&state, digest.data());
  return fmt::format("SHA-256 {:02x}", fmt::join(digest, ""));
}

// A deployment's record is a GVariant that opens with the remote's name.
std::string flatpak_remote(const Program& program) {
  const std::string record = contents_of(program.path / "deploy");
  return "Flatpak remote " + record.substr(0, record.find('\0'));
}

std::string header_in(const std::string& assertion, std::string_view name) {
  const std::string key = fmt::format("\n{}: ", name);
  const std::size_t start = assertion.find(key);
  return start == std::string::npos
             ? ""
             : assertion.substr(start + key.size(), assertion.find('\n', start + 1) - start - key.size());
}

// From the store's signed declarations, which snapd keeps. A revision that starts with x was installed by
// hand.
std::string snap_publisher(const Program& program) {
  const fs::path assertions = "/var/lib/snapd/assertions/asserts-v0";
  const std::string revision = program.path.filename();
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(assertions / "snap-declaration/16", error)) {
    const std::string declaration = contents_of(entry.path() / "active");
    if (revision.starts_with('x') ||
        header_in(declaration, "snap-name") != program.name.substr(0, program.name.find('_')))
      continue;
    const std::string account = header_in(declaration, "publisher-id");
    const std::string user = header_in(contents_of(assertions / "account" / account / "active"), "username");
    return "Snap publisher " + (user.empty() ? account : user);
  }
  const std::string image = fmt::format("/var/lib/snapd/snaps/{}_{}.snap", program.name, revision);
  struct stat status {};
  return ::stat(image.c_str(), &status) == 0 ? fmt::format("A snap installed by hand ({})", stamp_of(status))
                                             : "An unknown snap, revision " + revision;
}

}  // namespace

std::string publisher_of(const Program& program) {
  if (program.form == Program::Form::flatpak) return flatpak_remote(program);
  if (program.form == Program::Form::snap) return snap_publisher(program);
  if (program.form == Program::Form::unknown) return fmt::format("Unknown code ({})", program.stamp);
  const std::string package = package_of(program);
  return package.empty() ? digest_of(program) : "System package " + package;
}

}  // namespace deskgate::platform
