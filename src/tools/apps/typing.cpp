#include "tools/apps/typing.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "base/utf8.h"
#include "tools/apps/locate.h"
#include "tools/apps/pointing.h"

namespace deskgate::apps {
namespace {

std::shared_ptr<Scene> look_in_front(Visit& visit) {
  visit.hands().take(visit.working_window(visit.windows()).id);
  return visit.look();
}

Found pending_focus(Visit& visit) {
  const std::string ref = visit.remember([](Memory& memory) { return memory.pending_focus; });
  if (ref.empty()) return {};
  const std::shared_ptr<Scene> scene = visit.look();
  return {scene, scene->line_of(ref)};
}

// Toolkits say what has the focus only while their window has it.
Found focused_element(Visit& visit) {
  if (Found pending = pending_focus(visit)) return pending;
  std::shared_ptr<Scene> scene = visit.look();
  if (!scene->window.focused) scene = look_in_front(visit);
  // The app may not have heard yet that it has the focus, and blind keys could press a button.
  if (scene->tree && scene->focused() == nullptr)
    visit.eventually(200ms, [&] { return (scene = visit.look())->focused() != nullptr; });
  return {scene, scene->focused()};
}

// Whether `after` is `before` with `text` put in. What follows may differ, as when a field completes a word.
bool has_landed(const FieldText& before, std::string_view after, std::string_view text) {
  const auto selected = static_cast<std::size_t>(before.selection_end - before.selection_start);
  if (utf8::length(after) + selected < utf8::length(before.text) + utf8::length(text)) return false;
  // Only a selection of that very text can be replaced with no change.
  if (after == before.text && selected > 2 * utf8::length(text)) return false;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(before.text, after).in2 - after.begin());
  return after.find(text, after == before.text ? 0 : same - std::min(same, text.size())) <= same;
}

// Returns false, with nothing done, if the text needs keys and has a tab, which would leave the field.
bool type_in_field(Visit& visit, const Found& field, const std::string& text) {
  const Element& element = field.element();
  const FieldText before = field.tree().text_and_selection(element);
  if (visit.act([&] { return field.tree().insert_text(element, before, text); })) {
    visit.remember([&](Memory& memory) { memory.pending_focus = element.ref; });
  } else {
    if (text.find('\t') != std::string::npos) return false;
    give_focus(visit, field);
    send_keys(visit, chords_for(text));
  }
  read_text_back(visit, field, text, std::bind_front(has_landed, before));
  follow_edit(visit, field);
  return true;
}

// As in a spreadsheet, where the first key opens an editor.
void type_elsewhere(Visit& visit, const std::string& text) {
  send_keys(visit, chords_for(text));
  const auto shows_text = [&] {
    const std::shared_ptr<Scene> scene = visit.look();
    const Line* focused = scene->focused();
    return focused != nullptr && focused->element->editable &&
           scene->tree->text(*focused->element).text.find(text) != std::string::npos;
  };
  if (!visit.eventually(visit.look()->tree ? 500ms : 0ms, shows_text)) {
    visit.note("The keys were sent, but no text field showed them, so they could not be read back.");
  }
}

// Tab and Return can move the focus, so each stretch between them is typed, and read back, on its own.
void type_stretch(Visit& visit, const Found& target, const std::string& text) {
  constexpr std::array kPressedByKeys{Family::button, Family::toggle, Family::link,
                                      Family::tab,    Family::menu,   Family::menu_item};
  if (target && std::ranges::count(kPressedByKeys, target.element().role.family) > 0) {
    fail(Code::failed, "The focus is on the {}, which takes no text. Name a field, or use press_key.",
         mention(target));
  }
  if (!target || !target.element().editable || !type_in_field(visit, target, text))
    type_elsewhere(visit, text);
}

// It moves or deletes, and opens nothing.
bool only_edits(const Chord& chord) {
  constexpr std::array<std::string_view, 6> kKeys{"left", "right", "up", "down", "backspace", "delete"};
  return !chord.modifiers.ctrl && !chord.modifiers.alt && std::ranges::count(kKeys, chord.name) > 0;
}

void press_keys(Visit& visit, const std::vector<Chord>& chords) {
  if (const Found pending = pending_focus(visit)) give_focus(visit, pending);
  for (auto next = chords.begin(); next != chords.end();) {
    const Chord& chord = *next;
    const auto first = next++;
    if (next != chords.end() && only_edits(chord) && only_edits(*next) && visit.look()->terminals().empty())
      next = std::find_if_not(next, chords.end(), only_edits);
    send_keys(visit, {first, next});
    // A shortcut may open a terminal, and any key may lead into one. The tree must say so before the next.
    const bool is_shortcut = chord.modifiers.ctrl || chord.modifiers.alt;
    if (next != chords.end() && (is_shortcut || !visit.look()->terminals().empty())) visit.settle();
  }
}

}  // namespace

std::string typeable(std::string_view text) {
  std::string clean = boost::replace_all_copy(std::string(text), "\r\n", "\n");
  std::ranges::replace(clean, '\r', '\n');
  const auto control = std::ranges::find_if(
      clean, [](unsigned char byte) { return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F; });
  if (control != clean.end()) {
    fail(Code::invalid_params, "The text holds the control character {}. For keys, use press_key.",
         visible({&*control, 1}));
  }
  return clean;
}

void give_focus(Visit& visit, const Found& found) {
  Found field = visit.hands().take(found.scene->window.id) ? still(visit, found) : found;
  visit.remember([](Memory& memory) { memory.pending_focus.clear(); });
  const auto is_focused = [&] {
    return field && field.element().find([](const Element& element) { return element.focused; }) != nullptr;
  };
  if (is_focused()) return;

  // Taking the focus selects a field's text, or moves its caret.
  const std::optional<FieldText> text = found.element().editable
                                            ? std::optional(found.tree().text_and_selection(found.element()))
                                            : std::nullopt;
  if (!visit.act([&] { return field.tree().focus(field.element()); })) {
    // Clicking anything else would do more than focus it.
    if (!text && !found.element().is(Family::cell))
      fail(Code::unsupported, "The {} cannot be given the focus. Click it, then use press_key.",
           mention(found));
    point_and_click(visit, field);
  }
  const bool has_focus = visit.eventually(kMostWaitForReadBack, [&] {
    field = visit.look_again(found);
    return is_focused();
  });
  if (!has_focus)
    fail(Code::failed, "The {} did not take the focus, so no key was sent to it.", mention(found));
  if (text) found.tree().restore_selection(found.element(), *text);
}

void send_keys(Visit& visit, const std::vector<Chord>& chords) {
  const std::shared_ptr<Scene> scene = look_in_front(visit);
  require_no_hidden_terminal(visit.desktop(), *scene);
  const Line* focused = scene->focused();
  if (focused != nullptr ? focused->element->within(Family::terminal) != nullptr
                         : !scene->terminals().empty()) {
    fail(Code::blocked,
         "The focus may be in a terminal, which agents are never offered. Click a field first.");
  }
  const std::size_t before = visit.hands().sent();
  try {
    visit.hands().type(chords);
  } catch (const Failure& failure) {
    const std::size_t sent = visit.hands().sent() - before;
    if (sent == 0) throw;
    fail(failure.code(), "{} The last {} of {} keys were not sent.", failure.what(), chords.size() - sent,
         chords.size());
  }
}

void read_text_back(Visit& visit, const Found& field, const std::string& text,
                    const std::function<bool(const std::string& now, const std::string& text)>& fits) {
  FieldText now;
  const bool took = visit.eventually(kMostWaitForReadBack, [&] {
    now = field.tree().text(field.element());
    return fits(now.text, now.is_masked ? field.tree().masked(field.element(), text) : text);
  });
  if (!took) {
    fail(Code::failed, "The {} did not take the text as it was given. It now holds {}.", mention(field),
         now.is_masked ? count_of(now.text.size(), "hidden character") : quote(shorten(now.text, 200)));
  }
}

void let_edit_sink_in(Visit& visit) {
  constexpr Duration kUsualDelay = 200ms;
  const Time ready = visit.remember([](Memory& memory) { return memory.edited; }) + kUsualDelay;
  visit.eventually(kUsualDelay, [&] { return visit.desktop().clock.now() >= ready; });
}

void follow_edit(Visit& visit, const Found& before) {
  const Element& element = before.element();
  if (element.role.name != "paragraph")
    visit.remember([&](Memory& memory) { memory.edited = visit.desktop().clock.now(); });
  // Only rows, and what goes by the value that it shows, change their name with their content.
  if (before.line->row == 0 && !element.is(Family::combo)) return;
  if (const Found after = visit.look_again(before))
    visit.remember([&](Memory& memory) { memory.indexes.follow_edit(*before.line, *after.line); });
}

void perform(Visit& visit, const api::Type& type) {
  const std::string text = typeable(type.text);
  Found target =
      type.target.is_element() ? locate(visit, type.target, Purpose::value) : focused_element(visit);
  if (target) require_operable(target);
  if (type.target.is_element() && !target.element().editable) {
    if (target.element().is(Family::field)) fail(Code::failed, "The {} is read-only.", mention(target));
    give_focus(visit, target);
    target = focused_element(visit);
  }
  // A text area takes its lines in one piece. A word processor's paragraph needs Return to start the next.
  if (target && target.element().editable && target.element().multi_line &&
      type_in_field(visit, target, text))
    return;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\n\t", at), text.size());
    if (end > at) type_stretch(visit, target, text.substr(at, end - at));
    if (end == text.size()) return;
    if (end == 0 && type.target.is_element()) give_focus(visit, target);
    if (text[end] == '\n') let_edit_sink_in(visit);
    press_keys(visit, chords_for(text.substr(end, 1)));
    at = end + 1;
    if (at < text.size()) {
      visit.settle();
      target = focused_element(visit);
      if (target) require_operable(target);
    }
  }
}

void perform(Visit& visit, const api::PressKey& press) {
  press_keys(visit, parse_chords(press.keys));
}

}  // namespace deskgate::apps
