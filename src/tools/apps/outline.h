// A tree as the lines that an agent reads: no empty wrappers, nothing said twice, overlays first.
#pragma once

#include <string>
#include <vector>

#include "tools/apps/element.h"

namespace deskgate::apps {

struct Line {
  const Element* element = nullptr;
  std::size_t depth = 0;
  // The element's own, or taken from the labels that it holds.
  std::string name;
  std::string value;
  // A digest of what the enclosing row says, or 0. Toolkits reuse rows for other content.
  std::size_t row = 0;
  bool in_overlay = false;
  bool in_closed_menu = false;
};

std::vector<Line> outline(const std::vector<Element>& roots);

// All of the line but its index: `check box "Match case" checked`.
std::string describe(const Line& line);

// Whether the line's role, name or value holds `folded`, in any letter case.
bool mentions(const Line& line, std::string_view folded, bool with_role);

// In double quotes, on one line.
std::string quote(std::string_view text);

// For comparing names: in one letter case, and without the ":" or "…" that a label ends in.
std::string plain_name(std::string_view name);

}  // namespace deskgate::apps
