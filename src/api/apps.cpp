#include "api/apps.h"

#include <fmt/ranges.h>

#include <boost/mp11/algorithm.hpp>

#include "base/failure.h"

namespace deskgate::api {
namespace {

constexpr std::int64_t kMostName = 1'000;
constexpr std::int64_t kMostText = 1'000'000;
constexpr std::int64_t kMostPixels = 100'000;
constexpr std::int64_t kMostLines = 10'000;

Fields element_fields(Target& target) {
  return {{"index", &target.index, "The element's index.", {.min = 1}},
          {"name", &target.name, "In place of index: the element's name.", {.min = 1, .max = kMostName}},
          {"role", &target.role, "With name: the element's role.", {.max = kMostName}}};
}

Fields place_fields(Target& target) {
  const Limits pixels{.min = -kMostPixels, .max = kMostPixels};
  return element_fields(target) + Fields{{"x", &target.x, "In place of index: a screenshot pixel.", pixels},
                                         {"y", &target.y, "With x.", pixels}};
}

void check_target(const Target& target, std::string_view prefix = "") {
  if (target.x.has_value() != target.y.has_value()) {
    fail(Code::invalid_params, "`{0}x` and `{0}y` go together.", prefix);
  }
  if (target.role && !target.name) fail(Code::invalid_params, "`{0}role` goes with `{0}name`.", prefix);
  if ((target.index && target.name) || (target.is_element() && target.is_point())) {
    fail(Code::invalid_params, "Give only one of `{0}index`, `{0}name` and a point.", prefix);
  }
}

void require_target(const Target& target, std::string_view prefix = "") {
  check_target(target, prefix);
  if (!target.is_element() && !target.is_point()) {
    fail(Code::invalid_params, "Say where: give `{0}index`, `{0}name`, or `{0}x` and `{0}y`.", prefix);
  }
}

template <class Visit>
void for_each_action(Visit visit) {
  boost::mp11::mp_for_each<Action>(visit);
}

std::vector<std::string_view> action_names() {
  std::vector<std::string_view> names;
  for_each_action([&](const auto& step) { names.push_back(step.about.name); });
  return names;
}

// Every action's fields in one flat object. Each is described once, on its own tool.
json::object actions_schema() {
  std::string action;
  json::object item =
      schema({{"action", &action, "The tool to use.", {.required = true, .choices = action_names()}}});
  for_each_action([&](auto step) {
    json::object own = schema(step.fields());
    for (auto& [name, property] : own["properties"].as_object()) {
      property.as_object().erase("description");
      item["properties"].as_object().emplace(name, property);
    }
  });
  return {{"type", "array"}, {"minItems", 1}, {"maxItems", Batch::kMostActions}, {"items", std::move(item)}};
}

Action read_action(const json::value& item) {
  const json::value* name = item.is_object() ? item.get_object().if_contains("action") : nullptr;
  std::optional<Action> action;
  for_each_action([&]<class Step>(const Step&) {
    if (name == nullptr || *name != json::value(Step::about.name)) return;
    json::object arguments = item.get_object();
    arguments.erase("action");
    action = parse<Step>(arguments);
  });
  if (!action) fail(Code::invalid_params, "`action` must be one of: {}.", fmt::join(action_names(), ", "));
  return std::move(*action);
}

std::vector<Action> read_actions(const json::value& list) {
  if (!list.is_array() || list.get_array().empty() || list.get_array().size() > Batch::kMostActions) {
    fail(Code::invalid_params, "`actions` must be a list of 1 to {} actions.", Batch::kMostActions);
  }
  std::vector<Action> actions;
  for (const json::value& item : list.get_array()) {
    try {
      actions.push_back(read_action(item));
    } catch (const Failure& failure) {
      fail(failure.code(), "Action {}: {}", actions.size() + 1, failure.what());
    }
  }
  return actions;
}

json::object scalar_schema() {
  return {{"anyOf", json::array{json::object{{"type", "string"}}, json::object{{"type", "number"}},
                                json::object{{"type", "boolean"}}}}};
}

std::string read_scalar(const json::value& value) {
  if (value.is_double()) return fmt::to_string(value.get_double());
  if (value.is_number() || value.is_bool()) return to_text(value);
  std::string text;
  read({{"value", &text, "", {.max = kMostText}}}, json::object{{"value", value}});
  return text;
}

}  // namespace

Field app_field(std::string& app) {
  return {"app", &app, "The app's id or name.", {.required = true, .min = 1, .max = kMostName}};
}

Fields ListApps::fields() {
  return {{"installed", &installed, "Also list the apps that can be started."}};
}

Fields StartApp::fields() {
  return {app_field(app),
          {"files", &files, "Absolute paths of files to open. Asks every time.", {.max = 100}}};
}

Fields GetState::fields() {
  return {
      app_field(app),
      {"capture", &capture, "The tree, a screenshot, or both.", {.choices = {"text", "image", "both"}}},
      {"diff", &diff, "Only what changed since the last read."},
      {"window", &window, "Part of a window's title. Default: the focused one.", {.max = kMostName}},
      {"root", &root, "Read only this element and what it holds.", {.min = 1}},
      {"query",
       &query,
       "Find elements by role, name or value, on screen or not.",
       {.min = 1, .max = kMostName}},
      {"all", &all, "Also read what is off screen, and long texts whole."},
      {"offset",
       &offset,
       "Characters to skip, to go on from a cut result.",
       {.min = 0, .max = 1'000'000'000}},
      {"max_chars", &max_chars, "The most characters to return.", {.min = 1, .max = kMostText}},
  };
}

Fields Click::fields() {
  return place_fields(target) +
         Fields{{"button", &button, "The mouse button.", {.choices = {"left", "middle", "right"}}},
                {"count", &count, "2 for a double click.", {.min = 1, .max = 3}},
                {"modifiers", &modifiers, "Keys to hold: ctrl, shift, alt.", {.max = 4}}};
}

void Click::check() const {
  require_target(target);
}

Fields Type::fields() {
  return Fields{{"text", &text, "The text.", {.required = true, .min = 1, .max = kMostText}}} +
         element_fields(target);
}

void Type::check() const {
  check_target(target);
}

Fields PressKey::fields() {
  return {
      {"keys", &keys, R"(As in "ctrl+s" or "tab tab return".)", {.required = true, .min = 1, .max = 2'000}}};
}

Fields Scroll::fields() {
  const Limits lines{.min = -kMostLines, .max = kMostLines};
  return Fields{{"dx", &dx, "Lines to the right; negative is left.", lines},
                {"dy", &dy, "Lines down; negative is up.", lines}} +
         place_fields(target);
}

void Scroll::check() const {
  check_target(target);
  if (dx == 0 && dy == 0) fail(Code::invalid_params, "Say how far: give `dx` or `dy`.");
}

Fields Drag::fields() {
  Fields destination = place_fields(to);
  const std::array<std::string_view, 5> names{"to_index", "to_name", "to_role", "to_x", "to_y"};
  for (std::size_t at = 0; at < names.size(); ++at) {
    destination[at].name = names[at];
    destination[at].description = "Where to drop.";
  }
  return place_fields(from) + destination;
}

void Drag::check() const {
  require_target(from);
  require_target(to, "to_");
}

Fields SetValue::fields() {
  const Custom scalar{scalar_schema, [this](const json::value& given) { value = read_scalar(given); }};
  return element_fields(target) +
         Fields{{"value", scalar, "Text, a number, true or false, or a choice's name.", {.required = true}}};
}

void SetValue::check() const {
  check_target(target);
  if (!target.is_element()) fail(Code::invalid_params, "Say which element: give `index` or `name`.");
}

Fields WaitFor::fields() {
  return {{"text", &text, "The text, in any letter case.", {.required = true, .min = 1, .max = kMostName}},
          {"gone", &gone, "Wait until it no longer shows."},
          {"timeout_sec", &timeout_sec, "How long to wait.", {.min = 0, .max = 300}}};
}

Fields Batch::fields() {
  const Custom list{actions_schema, [this](const json::value& given) { actions = read_actions(given); }};
  return {app_field(app), {"actions", list, "Each is {action, …that tool's arguments}.", {.required = true}}};
}

}  // namespace deskgate::api
