#pragma once

#include <functional>
#include <vector>

#include "api/spec.h"
#include "gate/plan.h"

namespace deskgate::gate {

struct Tool {
  api::Spec spec;
  std::function<Plan(const json::value& arguments, Inquiry&)> plan;
};

// The tools that the daemon serves. It is filled before the first call.
class Toolbox {
 public:
  // `plan` is called as Plan(Args, Inquiry&).
  template <class Args, class Planner>
  void add(const Planner& plan) {
    tools_.push_back({api::spec_of<Args>(), [plan](const json::value& arguments, Inquiry& inquiry) {
                        return plan(api::parse<Args>(arguments), inquiry);
                      }});
  }

  // Throws not_found.
  const Tool& find(std::string_view name) const;
  std::vector<api::Spec> specs() const;

 private:
  std::vector<Tool> tools_;
};

}  // namespace deskgate::gate
