// A document as lines and cells, in which a value stands beside its label or under it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/papers/vocabulary.h"

namespace deskgate::tools::papers {

// Lower case, with no accents, and ASCII for special spaces, dashes, apostrophes and full-width forms.
std::string plain(std::string_view text);

struct Line {
  // The two have the same number of characters.
  std::string original;
  std::string plain;

  // The original of a part of `plain`.
  std::string original_of(std::string_view part) const;
};

// The lines that are not blank.
std::vector<Line> lines_of(std::string_view text);
// How many characters of its line stand in front of a part of `plain`.
std::size_t column_of(std::string_view part, const Line& line);
// The parts of a line between tabs or wide gaps.
std::vector<std::string_view> cells_of(std::string_view line);

// Where a term stands. Its texts are parts of the lines' `plain`.
struct Label {
  const Line* line;
  // The rest of its cell, in front of it, and of its line, behind it.
  std::string_view before;
  std::string_view text;
  std::string_view after;

  struct Cell {
    const Line* line;
    std::string_view text;
  };
  // The cells in its column on the next lines, the nearest first.
  std::vector<Cell> below;
};

std::vector<Label> labels_in(const std::vector<Line>& lines, Term term, std::size_t depth = 1);

// The first words of a text, as a name. It has three digits at most, so no number fits in it.
std::string name_from(std::string_view text);

}  // namespace deskgate::tools::papers
