#include "platform/linux/proc/sensors.h"

#include <glob.h>
#include <mntent.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "base/text.h"
#include "procfs/files.h"
#include "tools/system/shared/report.h"

namespace deskgate::platform::proc {
namespace {

using namespace procfs;

std::vector<std::filesystem::path> matching(const char* pattern) {
  glob_t found{};
  ::glob(pattern, 0, nullptr, &found);
  std::vector<std::filesystem::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths;
}

std::string line_in(const std::filesystem::path& file) {
  return std::string(trim(read_file(file)));
}

void read_cpu(system::Vitals& vitals) {
  // A guest's time, which follows, is part of the user's.
  enum Field { user = 1, idle = 4, waiting = 5, steal = 8 };
  const std::string counts = read_file("/proc/stat", 1);
  const std::vector<std::string_view> fields =
      words_of(std::string_view(counts).substr(0, counts.find('\n')));
  for (std::size_t field = user; field <= steal && field < fields.size(); ++field) {
    vitals.cpu_total += number_in(fields[field]);
    if (field != idle && field != waiting) vitals.cpu_busy += number_in(fields[field]);
  }
  vitals.cores = static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN));
  const std::string loads = read_file("/proc/loadavg");
  std::string_view rest = loads;
  for (double& load : vitals.load) load = number_in(take(rest, ' '));
}

std::optional<double> pressure_of(const std::string& resource) {
  const std::string text = read_file("/proc/pressure/" + resource, 1);
  return text.empty() ? std::nullopt : std::optional(number_after(text, "avg10="));
}

// Not the kernel's own, nor images, which are always full, nor the layers of containers.
bool can_fill_up(const mntent& mount) {
  const std::string_view folder = mount.mnt_dir;
  if (folder == "/") return true;
  if (::hasmntopt(&mount, "ro") != nullptr || system::is_among(folder, "/proc/* /sys/* /dev /dev/*"))
    return false;
  if (folder.starts_with("/run") && !folder.starts_with("/run/media/")) return false;
  return mount.mnt_fsname[0] == '/' ||
         system::is_among(mount.mnt_type, "tmpfs zfs nfs nfs4 cifs smb3 ceph 9p virtiofs fuse fuse.*");
}

}  // namespace

system::Vitals Sensors::vitals() {
  system::Vitals vitals;
  read_cpu(vitals);
  const std::string counts = read_file("/proc/meminfo", 1) + read_file("/proc/vmstat", 1);
  const auto bytes = [&](std::string_view label) { return count_after(counts, label) * 1024; };
  vitals.memory = bytes("MemTotal:");
  vitals.memory_available = bytes("MemAvailable:");
  vitals.swap = bytes("SwapTotal:");
  vitals.swap_free = bytes("SwapFree:");
  vitals.disk_bytes = bytes("\npgpgin ") + bytes("\npgpgout ");
  if (const auto cpu = pressure_of("cpu"))
    vitals.pressure = {*cpu, pressure_of("memory").value_or(0), pressure_of("io").value_or(0)};
  return vitals;
}

std::vector<system::Battery> Sensors::batteries() {
  std::vector<system::Battery> batteries;
  for (const auto& capacity : matching("/sys/class/power_supply/*/capacity")) {
    const std::filesystem::path supply = capacity.parent_path();
    // That of a mouse, say, has the scope "Device".
    if (line_in(supply / "type") != "Battery" || line_in(supply / "scope") == "Device") continue;
    const std::string charge = line_in(capacity);
    if (!charge.empty())
      batteries.push_back({static_cast<int>(count_in(charge)), line_in(supply / "status")});
  }
  return batteries;
}

std::vector<system::Temperature> Sensors::temperatures() {
  std::vector<system::Temperature> temperatures;
  for (const auto& input : matching("/sys/class/hwmon/*/temp*_input")) {
    const std::string label = line_in(input.native().substr(0, input.native().rfind('_')) + "_label");
    const int celsius = static_cast<int>(count_in(line_in(input)) / 1000);
    // A pin with no sensor on it reads as 127 or more, or as nothing.
    if (celsius > 0 && celsius < 127)
      temperatures.push_back(
          {std::string(trim(line_in(input.parent_path() / "name") + ' ' + label)), celsius});
  }
  return temperatures;
}

std::vector<std::string> Sensors::mounts() {
  const std::unique_ptr<FILE, int (*)(FILE*)> table(::setmntent("/proc/self/mounts", "re"), ::endmntent);
  std::vector<std::string> mounts;
  std::set<std::string> seen;
  std::array<char, 16'384> line;
  for (mntent mount{}; table && ::getmntent_r(table.get(), &mount, line.data(), line.size()) != nullptr;) {
    // A device that is mounted twice is one disk.
    const bool on_device = std::string_view(mount.mnt_fsname).starts_with("/dev/") &&
                           !system::is_among(mount.mnt_type, "fuse fuse.*");
    if (can_fill_up(mount) && seen.insert(on_device ? mount.mnt_fsname : mount.mnt_dir).second)
      mounts.emplace_back(mount.mnt_dir);
  }
  return mounts;
}

std::optional<system::Space> Sensors::space(const std::string& mount) {
  struct statvfs counts {};
  if (::statvfs(mount.c_str(), &counts) != 0 || counts.f_blocks == 0) return std::nullopt;
  return system::Space{.total = counts.f_blocks * counts.f_frsize,
                       .used = (counts.f_blocks - counts.f_bfree) * counts.f_frsize,
                       .available = counts.f_bavail * counts.f_frsize,
                       .out_of_inodes = counts.f_files > 0 && counts.f_favail == 0};
}

}  // namespace deskgate::platform::proc
