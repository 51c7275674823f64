// A card as lines of text. The gate has made every text in it safe to show.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gate/card.h"

namespace deskgate::terminal {

// What to type to unfold the details.
inline constexpr std::string_view kMore = "m";

// Outside text never begins a row of the screen, which is `columns` wide: so it cannot pose as the card.
std::string page(const gate::Card& card, Time now, bool unfolded, std::size_t columns);
// The choices, up to where the user types.
std::string prompt(const gate::Card& card);
// The card's answer that goes by that letter.
std::optional<gate::Answer> answer_for(const gate::Card& card, std::string_view typed);

}  // namespace deskgate::terminal
