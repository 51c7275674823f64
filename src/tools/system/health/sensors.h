// What the operating system says of the machine as a whole.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace deskgate::tools::system {

struct Vitals {
  // The share of the last ten seconds, in percent, in which some work had to wait for each.
  struct Pressure {
    double cpu = 0;
    double memory = 0;
    double io = 0;
  };

  int cores = 1;
  // Counted since boot, in any one unit.
  double cpu_busy = 0;
  double cpu_total = 0;
  std::array<double, 3> load{};
  std::uint64_t memory = 0;
  std::uint64_t memory_available = 0;
  std::uint64_t swap = 0;
  std::uint64_t swap_free = 0;
  // Read and written since boot.
  std::uint64_t disk_bytes = 0;
  std::optional<Pressure> pressure;
};

struct Battery {
  int percent = 0;
  // "Charging", "Discharging", "Full".
  std::string status;
};

struct Temperature {
  std::string sensor;
  int celsius = 0;
};

struct Space {
  std::uint64_t total = 0;
  std::uint64_t used = 0;
  // To the user: root has some more.
  std::uint64_t available = 0;
  bool out_of_inodes = false;
};

class Sensors {
 public:
  virtual ~Sensors() = default;
  virtual Vitals vitals() = 0;
  virtual std::vector<Battery> batteries() = 0;
  virtual std::vector<Temperature> temperatures() = 0;
  // The mount points of the filesystems that can fill up, one for each.
  virtual std::vector<std::string> mounts() = 0;
  // Nothing if it is closed to the user. It may never return.
  virtual std::optional<Space> space(const std::string& mount) = 0;
};

}  // namespace deskgate::tools::system
