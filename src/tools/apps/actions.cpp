#include "tools/apps/actions.h"

#include <fmt/ranges.h>

#include "base/overloaded.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/apps/pointing.h"
#include "tools/apps/report.h"
#include "tools/apps/typing.h"
#include "tools/apps/values.h"

namespace deskgate::apps {
namespace {

std::vector<const api::Target*> targets_of(const api::Action& action) {
  using Targets = std::vector<const api::Target*>;
  return std::visit(Overloaded{[](const api::Drag& drag) {
                                 return Targets{&drag.from, &drag.to};
                               },
                               [](const api::PressKey&) { return Targets{}; },
                               [](const api::WaitFor&) { return Targets{}; },
                               [](const auto& step) { return Targets{&step.target}; }},
                    action);
}

void check_action(const Desktop& desktop, Memory& memory, const api::Action& action) {
  std::visit(Overloaded{[](const api::Click& click) { parse_modifiers(click.modifiers); },
                        [](const api::Type& type) { typeable(type.text); },
                        [](const api::SetValue& set) { typeable(set.value); },
                        [&](const api::PressKey& press) {
                          if (desktop.input.has_global_shortcut(parse_chords(press.keys)))
                            refuse_global_shortcut();
                        },
                        [](const auto&) {}},
             action);
  const std::scoped_lock lock(memory.mutex);
  for (const api::Target* target : targets_of(action)) {
    if (target->index) memory.indexes.find(*target->index);
  }
}

std::string describe(Memory& memory, const api::Target& target) {
  if (target.is_point()) return fmt::format("the point ({}, {})", *target.x, *target.y);
  if (target.name) return fmt::format("{} “{}”", target.role.value_or("the element"), *target.name);
  if (!target.index) return "the app";
  const std::scoped_lock lock(memory.mutex);
  const Indexes::Known& known = memory.indexes.find(*target.index);
  return known.name.empty() ? fmt::format("an unnamed {}", known.role)
                            : fmt::format("{} “{}”", known.role, shorten(known.name, 80));
}

std::string excerpt(const std::string& text) {
  constexpr std::size_t kMostCharacters = 200;
  const std::size_t length = utf8::length(text);
  return fmt::format("“{}”{}", shorten(text, kMostCharacters),
                     length > kMostCharacters ? fmt::format(" ({} characters)", length) : "");
}

void perform(Visit& visit, const api::WaitFor& wait) {
  // Others need the keyboard and pointer more than a call that only waits.
  constexpr Duration kLongestHold = 2s;
  const Clock& clock = visit.desktop().clock;
  const Time start = clock.now();
  const std::string text = fold(wait.text);
  const auto shows = [&] {
    const std::vector<Window> windows = visit.windows();
    if (windows.empty() && wait.gone) return false;
    const std::shared_ptr<Scene> scene = visit.look();
    return std::ranges::any_of(
               windows,
               [&](const Window& window) { return fold(window.title).find(text) != std::string::npos; }) ||
           std::ranges::any_of(scene->lines, [&](const Line& line) {
             return line.element->showing && mentions(line, text, false);
           });
  };
  const auto patience = std::chrono::duration_cast<Duration>(std::chrono::duration<double>(wait.timeout_sec));
  const bool came_true = visit.eventually(patience, [&] {
    if (visit.deeds() > 0 && clock.now() - start > kLongestHold) visit.hands().rest();
    return shows() != wait.gone;
  });
  if (!came_true) {
    fail(Code::timeout, "{} {} after {} s. Look with get_state.", quote(wait.text),
         wait.gone ? "still shows" : "does not show", wait.timeout_sec);
  }
}

std::string changes(Visit& visit, const std::shared_ptr<Scene>& settled) {
  if (settled)
    return report(visit.desktop(), visit.app(), visit.memory(), *settled, {.diff = true}) + visit.notes();
  return visit.windows().empty()
             ? "Done. The app has no window any more."
             : "Done. The app is busy, so what changed could not be read. Use wait_for or get_state.";
}

}  // namespace

std::string_view tool_of(const api::Action& action) {
  return std::visit([](const auto& step) { return step.about.name; }, action);
}

void check_actions(const Desktop& desktop, Memory& memory, std::span<const api::Action> actions) {
  for (std::size_t at = 0; at < actions.size(); ++at) {
    try {
      check_action(desktop, memory, actions[at]);
    } catch (const Failure& failure) {
      if (actions.size() == 1) throw;
      fail(failure.code(), "Action {}: {}", at + 1, failure.what());
    }
  }
}

std::string describe(Memory& memory, const api::Action& action) {
  const auto at = [&](const api::Target& target) { return describe(memory, target); };
  return std::visit(
      Overloaded{
          [&](const api::Click& click) {
            const std::string_view verb = click.button == "left"    ? "Click"
                                          : click.button == "right" ? "Right-click"
                                                                    : "Middle-click";
            return fmt::format("{} {}{}{}{}", verb, at(click.target),
                               click.count > 1 ? fmt::format(" {} times", click.count) : "",
                               click.modifiers.empty() ? "" : " with ", fmt::join(click.modifiers, "+"));
          },
          [&](const api::Type& type) {
            return fmt::format("Type {} in {}", excerpt(type.text), at(type.target));
          },
          [&](const api::PressKey& press) { return fmt::format("Press {}", press.keys); },
          [&](const api::Scroll& scroll) { return fmt::format("Scroll in {}", at(scroll.target)); },
          [&](const api::Drag& drag) { return fmt::format("Drag {} to {}", at(drag.from), at(drag.to)); },
          [&](const api::SetValue& set) {
            return fmt::format("Set {} to {}", at(set.target), excerpt(set.value));
          },
          [&](const api::WaitFor& wait) {
            return fmt::format("Wait for {}{}", excerpt(wait.text), wait.gone ? " to go" : "");
          }},
      action);
}

json::object summarize(std::span<const api::Action> actions) {
  std::size_t characters = 0;
  for (const api::Action& action : actions) {
    if (const auto* type = std::get_if<api::Type>(&action)) characters += utf8::length(type->text);
    if (const auto* set = std::get_if<api::SetValue>(&action)) characters += utf8::length(set->value);
  }
  return {{"actions", actions.size()}, {"text_length", characters}};
}

api::Result perform_all(Visit& visit, std::span<const api::Action> actions) {
  std::size_t done = 0;
  try {
    std::shared_ptr<Scene> settled;
    for (const api::Action& action : actions) {
      if (!std::holds_alternative<api::WaitFor>(action) && visit.desktop().clipboard.holds_secret()) {
        fail(Code::blocked, "The clipboard holds a password. Try again when it has been cleared.");
      }
      if (std::holds_alternative<api::Click>(action) || std::holds_alternative<api::PressKey>(action))
        let_edit_sink_in(visit);
      std::visit([&](const auto& step) { perform(visit, step); }, action);
      ++done;
      // A value that was read back has had its effect. Anything else may still be opening a dialog.
      if (done == actions.size() || !std::holds_alternative<api::SetValue>(action))
        settled = visit.settle(!std::holds_alternative<api::WaitFor>(action));
    }
    return {.text = (actions.size() > 1 ? fmt::format("Did all {} actions.\n", done) : "") +
                    changes(visit, settled)};
  } catch (const Failure& failure) {
    const Effect effect =
        failure.effect() == Effect::none && visit.deeds() > 0 ? Effect::partial : failure.effect();
    if (actions.size() == 1) throw Failure(failure.code(), failure.what(), effect);
    const std::string where =
        done < actions.size() ? fmt::format("Action {} ({}) failed: ", done + 1, tool_of(actions[done])) : "";
    throw Failure(
        failure.code(),
        fmt::format("{}{} {} of {} actions were done.", where, failure.what(), done, actions.size()), effect);
  }
}

}  // namespace deskgate::apps
