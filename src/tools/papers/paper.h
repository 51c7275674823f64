// What a document is, as a fixed list of fields. None of them can hold a sensitive number.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "api/files.h"
#include "base/json.h"
#include "tools/numbers/numbers.h"

namespace deskgate::tools::papers {

using Kind = api::PaperKind;
// Hundredths of a currency's unit.
using Cents = std::int64_t;

struct Expense {
  std::string date;
  // Money received is negative.
  Cents total = 0;
  std::string currency;
  std::string merchant;
  // Tells purchases of one day and sum apart. A digest, too short to give back what it was made from.
  std::string mark;

  bool operator==(const Expense&) const = default;
};

// Dates are ISO 8601. A field that is not sure is empty.
struct Paper {
  std::optional<Kind> kind;
  std::string expires;
  int year = 0;
  std::string issuer;
  std::set<numbers::Kind> sensitive;
  std::vector<Expense> expenses;
  // Why a person should look at the file. It never quotes it.
  std::string doubt;

  bool operator==(const Paper&) const = default;
};

// What was read from a file.
struct Document {
  // UTF-8, with "\n" for line ends, and tabs between a sheet's cells.
  std::string text;
  // The XML that a PDF carries, one "Path/To/Element: value" a line, as is the text of an XML file.
  std::string data;
  // What of the file is not in the text, in words.
  std::string left_out;
  // Some of the text is OCR's.
  bool scanned = false;
};

Paper recognise(const Document& document);

// As a card says it: "Bank export".
std::string_view in_words(Kind kind);

json::value to_json(const Paper& paper);
// Throws if it is not what `to_json` gives.
Paper paper_from(const json::value& stored);

}  // namespace deskgate::tools::papers
