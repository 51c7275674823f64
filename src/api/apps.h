// The tools that read and operate desktop apps.
#pragma once

#include "api/spec.h"

namespace deskgate::api {

Field app_field(std::string& app);

struct ListApps {
  static constexpr About about{
      .name = "list_apps",
      .title = "List apps",
      .kind = Kind::read,
      .read_only = true,
      .description = "Lists the running desktop apps, as apps[] of {id, name, pid, running}."};
  bool installed = false;
  Fields fields();
};

struct StartApp {
  static constexpr About about{
      .name = "start_app",
      .title = "Start an app",
      .kind = Kind::app,
      .description = "Starts an installed app, waits for its window and returns what the window shows."};
  std::string app;
  std::vector<std::string> files;
  Fields fields();
};

struct GetState {
  static constexpr About about{
      .name = "get_state",
      .title = "Read an app",
      .kind = Kind::app,
      .read_only = true,
      .description =
          "Reads an app's window, one element a line: [index] role \"name\" = \"value\" states. An index "
          "names its element for as long as that lives. Shows what is on screen unless you pass all or "
          "query."};
  static constexpr std::int64_t kDefaultChars = 12'000;
  std::string app;
  std::string capture = "text";
  bool diff = false;
  std::optional<std::string> window;
  std::optional<std::int64_t> root;
  std::optional<std::string> query;
  bool all = false;
  std::int64_t offset = 0;
  std::int64_t max_chars = kDefaultChars;
  Fields fields();
};

// Where an action goes: an element by index or by name, or a point of the last screenshot.
struct Target {
  std::optional<std::int64_t> index;
  std::optional<std::string> name;
  std::optional<std::string> role;
  std::optional<std::int64_t> x;
  std::optional<std::int64_t> y;

  bool is_element() const { return index || name; }
  bool is_point() const { return x.has_value(); }
};

struct Click {
  static constexpr About about{
      .name = "click",
      .title = "Click",
      .kind = Kind::app,
      .description = "Clicks an element or a point. Like every action, returns what changed in the app."};
  Target target;
  std::string button = "left";
  std::int64_t count = 1;
  std::vector<std::string> modifiers;
  Fields fields();
  void check() const;
};

struct Type {
  static constexpr About about{
      .name = "type",
      .title = "Type text",
      .kind = Kind::app,
      .description =
          "Types text at the caret of an element, or of the focused field. To replace a field's whole "
          "content, use set_value."};
  std::string text;
  Target target;
  Fields fields();
  void check() const;
};

struct PressKey {
  static constexpr About about{.name = "press_key",
                               .title = "Press keys",
                               .kind = Kind::app,
                               .description = "Presses keys or shortcuts in the app, one after another."};
  std::string keys;
  Fields fields();
};

struct Scroll {
  static constexpr About about{
      .name = "scroll",
      .title = "Scroll",
      .kind = Kind::app,
      .description = "Scrolls at an element or a point, else in the window's largest scrolling area."};
  std::int64_t dx = 0;
  std::int64_t dy = 0;
  Target target;
  Fields fields();
  void check() const;
};

struct Drag {
  static constexpr About about{.name = "drag",
                               .title = "Drag",
                               .kind = Kind::app,
                               .description = "Drags from one element or point to another, within the app."};
  Target from;
  Target to;
  Fields fields();
  void check() const;
};

struct SetValue {
  static constexpr About about{
      .name = "set_value",
      .title = "Set a value",
      .kind = Kind::app,
      .description = "Sets an element's text, number, check state or choice from a list, and reads it back."};
  Target target;
  std::string value;  // A number or a boolean arrives as its JSON text.
  Fields fields();
  void check() const;
};

struct WaitFor {
  static constexpr About about{
      .name = "wait_for",
      .title = "Wait for text",
      .kind = Kind::app,
      .read_only = true,
      .description = "Waits until a text shows in one of the app's names, values or titles, or is gone."};
  std::string text;
  bool gone = false;
  double timeout_sec = 10;
  Fields fields();
};

using Action = std::variant<Click, Type, PressKey, Scroll, Drag, SetValue, WaitFor>;

// An action as a tool of its own.
template <class Step>
struct InApp {
  static constexpr About about = Step::about;
  std::string app;
  Step step;

  Fields fields() { return Fields{app_field(app)} + step.fields(); }
  void check() const {
    if constexpr (requires { step.check(); }) step.check();
  }
};

struct Batch {
  static constexpr About about{
      .name = "batch",
      .title = "Do several actions",
      .kind = Kind::app,
      .description =
          "Does several actions in one app, in order, and stops at the first failure. A name is looked up "
          "when its turn comes, so a batch can fill in a dialog that it opens."};
  static constexpr std::size_t kMostActions = 100;
  std::string app;
  std::vector<Action> actions;
  Fields fields();
};

}  // namespace deskgate::api
