#include "tools/rules/request_rule.h"

#include "api/rules.h"

namespace deskgate::tools::rules {
namespace {

gate::Plan plan_request(const api::RequestRule& request, gate::Inquiry& inquiry, gate::Controls& controls) {
  inquiry.target = fmt::format("{}: {}", request.tool, request.rule);
  const gate::Caller& caller = inquiry.session.caller();
  if (!caller.identified()) {
    fail(Code::denied,
         "Only a caller with a token can have rules. The user makes one with `deskgate token`.");
  }
  const gate::Change change = gate::change::SetRule{request.tool, named<gate::Rule>(request.rule), caller.id};
  const gate::Notice effect = controls.describe(change);
  if (!controls.loosens(change)) {
    fail(Code::invalid_params, "The rule for `{}` is already `{}`, or looser.", request.tool, request.rule);
  }

  gate::Plan plan{.notice = effect};
  plan.notice.facts.push_back({"Its reason (not verified)", request.reason});
  plan.recheck = [&controls, change, effect] {
    if (controls.describe(change) != effect) fail(Code::stale, "The rule changed while the card was open.");
  };
  plan.run = [&controls, change, request](gate::Permit /*accepted*/) {
    controls.apply(change, gate::Proof::person);
    return api::Result::of({{"tool", request.tool}, {"rule", request.rule}});
  };
  return plan;
}

}  // namespace

void add_tools(gate::Toolbox& toolbox, gate::Controls& controls) {
  toolbox.add<api::RequestRule>([&controls](const api::RequestRule& request, gate::Inquiry& inquiry) {
    return plan_request(request, inquiry, controls);
  });
}

}  // namespace deskgate::tools::rules
