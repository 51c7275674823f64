// type and press_key.
#pragma once

#include "api/apps.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

// How long an app has to show what it was given.
inline constexpr Duration kMostWaitForReadBack = 2s;

void perform(Visit& visit, const api::Type& type);
void perform(Visit& visit, const api::PressKey& press);

// With line ends as "\n". Throws invalid_params for other control characters.
std::string typeable(std::string_view text);

// Brings the app forward with the keyboard focus in the element.
void give_focus(Visit& visit, const Found& found);

// Sends keys to whatever has the focus in the app, unless that is a terminal.
void send_keys(Visit& visit, const std::vector<Chord>& chords);

// Throws failed, with what the field holds, unless `fits` comes true of its text and `text`. Where the field
// hides its text, both are stars.
void read_text_back(Visit& visit, const Found& field, const std::string& text,
                    const std::function<bool(const std::string& now, const std::string& text)>& fits);

// Forms check a text a moment after it last changed, and only then let Return or their buttons act on it.
void let_edit_sink_in(Visit& visit);

// After a checked edit: keeps the element's index good.
void follow_edit(Visit& visit, const Found& before);

}  // namespace deskgate::apps
