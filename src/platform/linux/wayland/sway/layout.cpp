#include "platform/linux/wayland/sway/layout.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include <set>

#include "base/text.h"
#include "procfs/files.h"

namespace deskgate::platform::wayland {
namespace {

apps::Rect rect_of(const json::value& node, std::string_view name = "rect") {
  const auto side = [&](std::string_view key) { return node.at(name).at(key).to_number<int>(); };
  return {side("x"), side("y"), side("width"), side("height")};
}

// Null for what a node lacks.
const json::value& field(const json::value& node, std::string_view name) {
  static const json::value kNone;
  const json::value* found = node.as_object().if_contains(name);
  return found == nullptr ? kNone : *found;
}

// Floating windows lie above tiled ones, and a full-screen one hides those that are not its dialogs.
struct Stack {
  Survey survey{.locked = true};
  std::vector<apps::Window> floating;
  std::vector<apps::Window> tiled;
  bool has_full_screen = false;

  void add(const json::value& node, bool floats) {
    if (node.at("focused") == true) survey.locked = false;
    if (node.at("type") != "workspace" && field(node, "fullscreen_mode") != 0) has_full_screen = true;
    for (const json::value& child : std::views::reverse(node.at("floating_nodes").as_array()))
      add(child, true);
    for (const json::value& child : node.at("nodes").as_array()) add(child, floats);
    if (field(node, "pid").is_number()) add_view(node, floats ? floating : tiled);
  }

  void add_view(const json::value& view, std::vector<apps::Window>& windows) {
    const apps::Rect outer = rect_of(view);
    const apps::Rect inner = rect_of(view, "window_rect");
    const int title_bar = rect_of(view, "deco_rect").height;
    const apps::Rect area{outer.x + inner.x, outer.y + inner.y, inner.width, inner.height};
    const apps::Window window{
        .id = view.at("id").to_number<apps::WindowId>(),
        .pid = view.at("pid").to_number<apps::Pid>(),
        .title = view.at("name").is_string() ? std::string(view.at("name").as_string()) : "",
        .area = area,
        .with_frame = {outer.x, outer.y - title_bar, outer.width, outer.height + title_bar},
        .without_shadow = area,
        .visible = view.at("visible") == true,
        .focused = view.at("focused") == true,
        .is_wayland = true,
        .hides_popups = true};
    if (field(view, "window").is_number())
      survey.x11[window.id] = view.at("window").to_number<std::uint32_t>();
    // Tiles do not overlap, so the one with the focus may as well be on top.
    windows.insert(window.focused && &windows == &tiled ? windows.begin() : windows.end(), window);
  }

  // Bars are what a workspace leaves free of its output.
  void add_bars(const apps::Rect& output, const apps::Rect& room) {
    for (const apps::Rect& bar : {apps::Rect{output.x, output.y, output.width, room.y - output.y},
                                  {output.x, room.bottom(), output.width, output.bottom() - room.bottom()},
                                  {output.x, output.y, room.x - output.x, output.height},
                                  {room.right(), output.y, output.right() - room.right(), output.height}}) {
      if (!bar.empty()) survey.windows.push_back({.area = bar, .with_frame = bar, .shell = true});
    }
  }
};

std::set<std::string> keys_of(std::string_view combination) {
  static const std::map<std::string, std::string> kOtherNames{{"control", "ctrl"}, {"mod1", "alt"}};
  std::set<std::string> keys;
  while (!combination.empty()) {
    const std::string name = fold(procfs::take(combination, '+'));
    const xkb_keysym_t symbol = xkb_keysym_from_name(name.c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
    keys.insert(kOtherNames.contains(name) ? kOtherNames.at(name)
                : symbol == 0              ? name
                                           : std::to_string(symbol));
  }
  return keys;
}

}  // namespace

Layout layout_in(const json::value& tree) {
  Stack stack;
  std::vector<Output> outputs;
  for (const json::value& output : tree.at("nodes").as_array()) {
    for (const json::value& workspace : output.at("nodes").as_array()) {
      stack.has_full_screen = false;
      stack.add(workspace, false);
      if (workspace.at("name") == field(output, "current_workspace") && !stack.has_full_screen)
        stack.add_bars(rect_of(output), rect_of(workspace));
    }
    // The scratchpad is an output too.
    if (!field(output, "transform").is_string()) continue;
    const std::string_view transform = output.at("transform").as_string();
    const std::string_view degrees = transform.substr(transform.find('-') + 1);
    outputs.push_back({std::string(output.at("name").as_string()), rect_of(output),
                       static_cast<int>(procfs::count_in(degrees) / 90), transform.starts_with("flipped")});
  }
  Survey& survey = stack.survey;
  survey.screen = rect_of(tree);
  for (const auto* windows : {&stack.floating, &stack.tiled})
    survey.windows.insert(survey.windows.end(), windows->begin(), windows->end());
  return {std::move(survey), std::move(outputs)};
}

bool binds(std::string_view config, const apps::Chord& chord) {
  std::set<std::string> wanted{std::to_string(symbol_of(chord))};
  const apps::Modifiers& held = chord.modifiers;
  for (const auto& [is_held, name] :
       {std::pair(held.ctrl, "ctrl"), {held.alt, "alt"}, {held.shift, "shift"}}) {
    if (is_held) wanted.insert(name);
  }
  // The longest name first.
  std::map<std::string_view, std::string_view, std::greater<>> variables;
  for (int depth = 0; !config.empty();) {
    std::vector<std::string_view> words = procfs::words_of(trim(procfs::take(config, '\n')));
    std::erase_if(words, [](std::string_view word) { return word.starts_with("--"); });
    if (words.empty() || words[0].starts_with('#')) continue;
    depth += int{words.back() == "{"} - int{words.back() == "}"};
    if (words.size() < 3 || depth > 0) continue;
    if (words[0] == "set") variables[words[1]] = words[2];
    std::string combination(words[1]);
    for (const auto& [name, value] : variables) boost::replace_all(combination, name, value);
    if (words[0] == "bindsym" && keys_of(combination) == wanted) return true;
  }
  return false;
}

}  // namespace deskgate::platform::wayland
