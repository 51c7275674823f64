#include "api/rules.h"

namespace deskgate::api {

Fields RequestRule::fields() {
  return {
      {"tool", &tool, "The tool's name.", {.required = true, .min = 1, .max = 200}},
      {"rule", &rule, "The rule that you want.", {.required = true, .choices = {"allow", "ask", "password"}}},
      {"reason", &reason, "Why, for the user to read.", {.required = true, .min = 1, .max = 1'000}}};
}

}  // namespace deskgate::api
