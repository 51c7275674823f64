#include "gate/toolbox.h"

#include "base/text.h"

namespace deskgate::gate {

const Tool& Toolbox::find(std::string_view name) const {
  for (const Tool& tool : tools_) {
    if (tool.spec.name == name) return tool;
  }
  fail(Code::not_found, "There is no tool `{}`. List the tools to see their names.", shorten(name, 100));
}

std::vector<api::Spec> Toolbox::specs() const {
  std::vector<api::Spec> specs;
  specs.reserve(tools_.size());
  for (const Tool& tool : tools_) specs.push_back(tool.spec);
  return specs;
}

}  // namespace deskgate::gate
