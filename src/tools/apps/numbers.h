// Numbers in text.
#pragma once

#include <optional>
#include <string_view>

namespace deskgate::apps {

// Only if the text is that number and nothing else.
std::optional<double> number_in(std::string_view text);

// As a control shows one, in any locale and with any unit: "2,50 cm". A date or a time is none.
std::optional<double> number_shown_in(std::string_view shown);

}  // namespace deskgate::apps
