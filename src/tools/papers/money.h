// Sums of money as people write them, read exactly.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/papers/paper.h"

namespace deskgate::tools::papers {

// "-1234.50".
std::string decimal(Cents amount);

// One sum in plain text, perhaps with its currency: "1.234,56 €", "(12.00)", "12,5-". A mark with three
// digits after it groups thousands, unless it is `decimal_mark`. None if it is no sum, or has fractions of a
// cent.
std::optional<Cents> amount_of(std::string_view plain, char decimal_mark = 0);

// The sums in a plain line: the numbers that have two decimals or a currency beside them.
std::vector<Cents> amounts_in(std::string_view plain);

// The ISO code in a plain field that is meant to hold a currency, where any three letters are one.
std::string currency_named(std::string_view plain);
// The ISO code of the currency that `near` names most, else `whole`. Both are plain. Empty if there is none.
std::string currency_in(std::string_view near, std::string_view whole = "");

}  // namespace deskgate::tools::papers
