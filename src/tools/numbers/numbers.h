// Recognises the numbers that no free read may carry: by their checksum, or by the label beside them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"

namespace deskgate::tools::numbers {

DESKGATE_ENUM(Kind, passport, id, licence, card, iban, account, social_security, tax);

// A range of bytes.
struct Number {
  Kind kind;
  std::size_t start;
  std::size_t end;
};

// In order, and never overlapping.
std::vector<Number> find_numbers(std::string_view text);
std::set<Kind> kinds_in(std::string_view text);

// The text with "[card]", "[iban]" and so on for each number; with a tag, "[card-tag]".
std::string mask_numbers(std::string_view text, std::string_view tag = "");

// As a card says it: "a payment card number".
std::string_view in_words(Kind kind);

}  // namespace deskgate::tools::numbers
