#include "tools/apps/chord.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>
#include <set>

#include "base/failure.h"
#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::apps {
namespace {

const std::set<std::string_view> kKeys{
    "return", "tab",  "escape", "backspace", "delete",    "insert", "home", "end", "up",
    "down",   "left", "right",  "page_up",   "page_down", "menu",   "f1",   "f2",  "f3",
    "f4",     "f5",   "f6",     "f7",        "f8",        "f9",     "f10",  "f11", "f12"};

const std::map<std::string_view, std::string_view> kOtherNames{
    {"enter", "return"},   {"esc", "escape"},     {"del", "delete"},
    {"ins", "insert"},     {"pageup", "page_up"}, {"pagedown", "page_down"},
    {"pgup", "page_up"},   {"pgdn", "page_down"}, {"arrowup", "up"},
    {"arrowdown", "down"}, {"arrowleft", "left"}, {"arrowright", "right"},
    {"space", " "},        {"plus", "+"},         {"minus", "-"},
    {"comma", ","},        {"period", "."},       {"slash", "/"},
    {"equal", "="},        {"control", "ctrl"}};

const std::set<std::string_view> kDesktopKeys{"super",   "meta",  "win",   "cmd",
                                              "command", "hyper", "print", "printscreen"};

std::string usual_name(std::string_view word) {
  const std::string name = fold(word);
  if (kDesktopKeys.contains(name)) refuse_global_shortcut();
  const auto other = kOtherNames.find(name);
  return other == kOtherNames.end() ? name : std::string(other->second);
}

// Switching windows, workspaces and consoles, and the launcher. The display tells of any others.
bool is_kept_by_every_desktop(const Chord& chord) {
  static const std::set<std::string_view> kWithAlt{"tab", "escape", "f1", "f2", "f4"};
  return chord.modifiers.alt && (kWithAlt.contains(chord.name) || chord.character == ' ' ||
                                 (chord.modifiers.ctrl && (!chord.name.empty() || chord.character == 't')));
}

Chord parse_chord(std::string_view word) {
  // The last character is never a separator, so that "ctrl++" names the plus key.
  const std::size_t split = word.substr(0, word.size() - 1).rfind('+');
  const std::string_view key = word.substr(split + 1);
  Chord chord;
  if (split != std::string_view::npos) {
    std::vector<std::string> names;
    chord.modifiers = parse_modifiers(boost::split(names, word.substr(0, split), boost::is_any_of("+")));
  }
  // "ctrl+S" means ctrl+s, as menus write it. Alone, "S" is the capital.
  const bool literal = utf8::length(key) == 1 && chord.modifiers == Modifiers{};
  const std::string name = literal ? std::string(key) : usual_name(key);
  if (kKeys.contains(name)) {
    chord.name = name;
  } else if (utf8::length(name) == 1 && utf8::decode(name).front() >= ' ') {
    chord.character = utf8::decode(name).front();
  } else {
    fail(Code::invalid_params,
         "There is no key `{}`. Use one character, or return, tab, escape, space, backspace, delete, insert, "
         "home, "
         "end, page_up, page_down, up, down, left, right, menu or f1 to f12. For text, use type.",
         shorten(key, 40));
  }
  if (is_kept_by_every_desktop(chord)) refuse_global_shortcut();
  return chord;
}

}  // namespace

void refuse_global_shortcut() {
  fail(Code::blocked, "That shortcut belongs to the desktop, not to the app. Use the app's own menus.");
}

Modifiers parse_modifiers(const std::vector<std::string>& names) {
  static const std::map<std::string_view, bool Modifiers::*> kModifiers{
      {"ctrl", &Modifiers::ctrl}, {"shift", &Modifiers::shift}, {"alt", &Modifiers::alt}};
  Modifiers modifiers;
  for (const std::string& name : names) {
    const auto known = kModifiers.find(usual_name(name));
    if (known == kModifiers.end()) {
      fail(Code::invalid_params, "There is no modifier `{}`. Use ctrl, shift or alt.", shorten(name, 40));
    }
    modifiers.*(known->second) = true;
  }
  return modifiers;
}

std::vector<Chord> parse_chords(std::string_view keys) {
  std::vector<std::string> words;
  boost::split(words, keys, boost::is_any_of(" \t\r\n"));
  std::erase(words, "");
  if (words.empty()) fail(Code::invalid_params, "`keys` names no key. The space bar is `space`.");
  std::vector<Chord> chords;
  std::ranges::transform(words, std::back_inserter(chords), parse_chord);
  return chords;
}

std::vector<Chord> chords_for(std::string_view text) {
  std::vector<Chord> chords;
  for (const char32_t character : utf8::decode(text)) {
    chords.push_back(character == '\n'   ? Chord{.name = "return"}
                     : character == '\t' ? Chord{.name = "tab"}
                                         : Chord{.character = character});
  }
  return chords;
}

}  // namespace deskgate::apps
