// What `deskgate doctor` and the panel's Setup page say of one part.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace deskgate::setup {

// A fix that deskgate can make itself. The panel offers it as a button, which takes the user's own click.
struct Remedy {
  std::string label;
  // Runs off the main thread, and throws a Failure if it did not work.
  std::function<void()> apply;
};

struct Finding {
  // A word or two, which no other finding has.
  std::string part;
  bool works = true;
  // What that means for the user, in whole sentences.
  std::string meaning;
  // The one step to take. A command stands in backticks, and the panel offers to copy it.
  std::string fix;
  // Without this part an agent cannot use an app behind the card, and `doctor` exits 1.
  bool essential = false;
  std::optional<Remedy> remedy;

  // The command in `fix`, or nothing.
  std::string command() const;
};

Finding broken(std::string part, std::string meaning, std::string fix);
Finding essential(Finding finding);

using Findings = std::vector<Finding>;

// One sentence on whether the main job can run, which works if it can.
Finding verdict_on(const Findings& findings);

json::array to_json(const Findings& findings);
Findings findings_in(const json::value& list);

}  // namespace deskgate::setup
