#include "platform/linux/wayland/script_reply.h"

#include <cmath>

#include "base/failure.h"

namespace deskgate::platform::wayland {
namespace {

int whole(const json::value& number) {
  return static_cast<int>(std::lround(number.to_number<double>()));
}

}  // namespace

json::value reply_in(const std::string& text) {
  json::value reply = parse_json(text);
  if (const json::value* error = reply.at("error").is_string() ? &reply.at("error") : nullptr)
    fail(Code::failed, "deskgate's script in the desktop failed: {}", error->as_string().c_str());
  return std::move(reply.at("result"));
}

apps::Point point_in(const json::value& pair) {
  return {whole(pair.at(0)), whole(pair.at(1))};
}

apps::Rect rect_in(const json::value& four) {
  return {whole(four.at(0)), whole(four.at(1)), whole(four.at(2)), whole(four.at(3))};
}

Survey survey_in(const json::value& reply) {
  Survey survey{.screen = rect_in(reply.at("screen")),
                .shell_has_input = reply.at("shellHasInput").as_bool()};
  for (const json::value& each : reply.at("windows").as_array()) {
    const auto id = each.at("id").to_number<apps::WindowId>();
    const auto x11 = each.at("x11").to_number<std::uint32_t>();
    if (x11 != 0) survey.x11[id] = x11;
    // The frame reaches further where the compositor draws it, and the app's surface where that has a shadow.
    const apps::Rect drawn = rect_in(each.at("area"));
    const apps::Rect frame = rect_in(each.at("frame"));
    // Toolkits park helper windows above and to the left of the screen.
    if (each.at("popup") == true && (frame & survey.screen).empty()) continue;
    survey.windows.push_back({.id = id,
                              .pid = whole(each.at("pid")),
                              .title = std::string(each.at("title").as_string()),
                              .area = drawn & frame,
                              .with_frame = drawn | frame,
                              .without_shadow = drawn & frame,
                              .owner = each.at("owner").to_number<apps::WindowId>(),
                              .popup = each.at("popup").as_bool(),
                              .visible = each.at("visible").as_bool(),
                              .modal = each.at("modal").as_bool(),
                              .focused = each.at("focused").as_bool(),
                              .shell = each.at("shell").as_bool(),
                              .is_wayland = x11 == 0});
  }
  return survey;
}

}  // namespace deskgate::platform::wayland
