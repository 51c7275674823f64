#pragma once

#include <filesystem>
#include <vector>

namespace deskgate::tools::filetools {

struct Made {
  // From the output folder on.
  std::filesystem::path name;
  std::uint64_t bytes = 0;
};

// A hidden folder beside the output, in which results grow. They appear all at once or not at all.
class Staging {
 public:
  // Where the results for `output` can grow. Nothing is made yet.
  static std::filesystem::path place_for(const std::filesystem::path& output);
  // Removes what a daemon that was killed left at such a place.
  static void sweep(const std::filesystem::path& place);

  explicit Staging(std::filesystem::path place);
  Staging(const Staging&) = delete;
  ~Staging() { sweep(place_); }

  // Empty folders for one job, which no other job shares.
  std::filesystem::path results(std::size_t job) const;
  std::filesystem::path scratch(std::size_t job) const;

  // Gathers the results of that many jobs, and makes them the folder `output`, which must not exist.
  std::vector<Made> publish(std::size_t jobs, const std::filesystem::path& output, bool keep_private) const;

 private:
  std::filesystem::path folder(const std::string& name) const;

  const std::filesystem::path place_;
};

}  // namespace deskgate::tools::filetools
