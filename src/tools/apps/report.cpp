#include "tools/apps/report.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::apps {
namespace {

constexpr std::size_t kMostTitleCharacters = 200;
constexpr std::size_t kMostOtherWindows = 20;
constexpr std::size_t kMostBaselines = 16;
constexpr std::size_t kMostRemovalsInFull = 8;
// Deeper nesting tells an agent nothing more, and costs it a space a level.
constexpr std::size_t kDeepestIndent = 12;
// A query's match in a long text comes with this many bytes on each side.
constexpr std::size_t kBytesAroundMatch = 200;

struct Row {
  Index index;
  std::size_t depth;
  std::string text;
  bool in_overlay;

  std::string print(std::string_view mark = "") const {
    return fmt::format("{}{:{}}[{}] {}\n", mark, "", std::min(depth, kDeepestIndent), index, text);
  }
};

bool lies_in(const Element* element, std::string_view ref) {
  while (element != nullptr && element->ref != ref) element = element->parent;
  return element != nullptr;
}

bool is_wanted(const Line& line, const api::GetState& request, std::string_view query,
               std::string_view root) {
  if (!root.empty() && !lies_in(line.element, root)) return false;
  if (request.query) return mentions(line, query, true);
  return !root.empty() || (request.all ? !line.in_closed_menu : line.element->showing);
}

std::string describe_match(Line line, std::string_view query) {
  if (line.value.size() > 4 * kBytesAroundMatch) {
    const std::size_t match = fold(line.value).find(query);
    const std::size_t start = match < line.value.size() ? match - std::min(match, kBytesAroundMatch) : 0;
    line.value = "…" + utf8::scrub(line.value.substr(start, 2 * kBytesAroundMatch + query.size())) + "…";
  }
  return describe(line) + (line.in_closed_menu     ? " in a closed menu"
                           : line.element->showing ? ""
                                                   : " off screen");
}

std::vector<Row> rows_of(const Desktop& desktop, Memory& memory, const Scene& scene,
                         const api::GetState& request, std::string_view root) {
  const std::string query = fold(request.query.value_or(""));
  const Line* top = scene.line_of(root);
  std::vector<Row> rows;
  for (const Line& line : scene.lines) {
    if (!is_wanted(line, request, query, root)) continue;
    const std::size_t above =
        request.query ? line.depth : std::min(line.depth, top != nullptr ? top->depth : 0);
    rows.push_back({.index = memory.indexes.of(line, scene.window.id, desktop.reserve_indexes),
                    .depth = line.depth - above,
                    .text = request.query ? describe_match(line, query) : describe(line),
                    .in_overlay = line.in_overlay && line.element->showing});
  }
  return rows;
}

// Moves that read's baseline to the front, and says whether there was one.
bool recall(Memory& memory, const std::string& key) {
  auto& baselines = memory.baselines;
  const auto found =
      std::ranges::find_if(baselines, [&](const auto& baseline) { return baseline.first == key; });
  if (found != baselines.end()) {
    baselines.splice(baselines.begin(), baselines, found);
    return true;
  }
  baselines.emplace_front(key, Baseline());
  if (baselines.size() > kMostBaselines) baselines.pop_back();
  return false;
}

// The rows from `offset` on, ending with a whole line where one fits.
std::string page(const std::vector<Row>& rows, const api::GetState& request) {
  std::string all;
  std::size_t overlays = 0;
  for (const Row& row : rows) {
    all += row.print();
    if (row.in_overlay) overlays = all.size();
  }
  const auto offset = static_cast<std::size_t>(request.offset);
  const std::size_t start = utf8::prefix(all, offset).size();
  const std::string_view rest = std::string_view(all).substr(start);
  std::string_view shown = utf8::prefix(rest, static_cast<std::size_t>(request.max_chars));
  if (shown.size() == rest.size()) return std::string(shown);

  if (const std::size_t end = shown.rfind('\n'); end != std::string_view::npos && end >= shown.size() / 2)
    shown = shown.substr(0, end + 1);
  // A small limit does not cut an open menu or dialog. One that is itself huge is paged like the rest.
  if (overlays > start + shown.size() && overlays - start <= api::GetState::kDefaultChars)
    shown = rest.substr(0, overlays - start);
  const std::size_t left = utf8::length(rest.substr(shown.size()));
  if (left == 0) return std::string(shown);
  return fmt::format("{}{}({} more. Go on with offset: {}, or narrow with query or root.)\n", shown,
                     shown.ends_with('\n') ? "" : "\n", count_of(left, "character"),
                     offset + utf8::length(shown));
}

// "3-7, 12".
std::string ranges_of(const Baseline& rows) {
  std::vector<std::string> ranges;
  for (auto first = rows.begin(); first != rows.end();) {
    auto last = first;
    while (std::next(last) != rows.end() && std::next(last)->first == last->first + 1) ++last;
    ranges.push_back(first == last ? std::to_string(first->first)
                                   : fmt::format("{}-{}", first->first, last->first));
    first = std::next(last);
  }
  return fmt::to_string(fmt::join(ranges, ", "));
}

std::string removals(const Baseline& gone) {
  if (gone.size() > kMostRemovalsInFull)
    return fmt::format("- {} elements: [{}]\n", gone.size(), shorten(ranges_of(gone), 200));
  std::string text;
  for (const auto& [index, line] : gone) text += fmt::format("- [{}] {}\n", index, shorten(line, 80));
  return text;
}

// What does not fit stays out of the baseline, and so comes with the next diff.
std::string changes(const std::vector<Row>& rows, Baseline& baseline, std::size_t room) {
  Baseline gone = std::exchange(baseline, {});
  std::string text;
  std::size_t held_back = 0;
  for (const Row& row : rows) {
    auto before = gone.extract(row.index);
    if (!before || before.mapped() != row.text) {
      const std::string line = row.print(before ? "~ " : "+ ");
      if (!text.empty() && text.size() + line.size() > room) {
        ++held_back;
        if (before) baseline.insert(std::move(before));
        continue;
      }
      text += line.size() > room ? shorten(trim(line), room) + '\n' : line;
    }
    baseline.emplace(row.index, row.text);
  }
  text += removals(gone);
  if (held_back > 0)
    text +=
        fmt::format("({} more. Get them with get_state and diff: true.)\n", count_of(held_back, "change"));
  return text.empty() ? "(No change.)\n" : text;
}

std::string omissions(const Scene& scene, const api::GetState& request) {
  std::string text;
  if (scene.reading.off_screen > 0 && !request.diff) {
    text += fmt::format("({} or more off screen. Scroll, or use all or query.)\n",
                        count_of(scene.reading.off_screen, "element"));
  }
  const auto is_canvas = [](const Line& line) {
    return line.element->showing && line.element->role.name == "canvas";
  };
  if (!request.diff && !request.query && request.capture == "text" &&
      std::ranges::any_of(scene.lines, is_canvas))
    text += "(What a canvas shows is not in the tree. Use capture: \"image\", then x and y.)\n";
  if (scene.reading.over_limit > 0) {
    text += fmt::format("({} not read: too many for one read. Scroll to reach them.)\n",
                        count_of(scene.reading.over_limit, "element"));
  }
  return text;
}

}  // namespace

std::string heading(const App& app, const Scene& scene) {
  const auto title = [](const Window& window) { return quote(shorten(window.title, kMostTitleCharacters)); };
  std::string text = fmt::format("App: {} ({})\nWindow: {}\n", visible(app.identity.name),
                                 visible(app.identity.id), title(scene.window));
  std::vector<std::string> others;
  for (const Window& window : scene.windows) {
    if (!window.popup && window.id != scene.window.id) others.push_back(title(window));
  }
  if (const std::size_t count = others.size(); count > kMostOtherWindows) {
    others.resize(kMostOtherWindows);
    others.push_back(fmt::format("and {} more", count - kMostOtherWindows));
  }
  return others.empty() ? text : fmt::format("{}Other windows: {}\n", text, fmt::join(others, ", "));
}

std::string report(const Desktop& desktop, const App& app, Memory& memory, const Scene& scene,
                   const api::GetState& request, std::string_view root) {
  std::string text = heading(app, scene);
  if (!scene.tree) {
    return text +
           "(This window has no accessibility tree. Use get_state with capture: \"image\", then x and y.)";
  }
  const std::scoped_lock lock(memory.mutex);
  const std::vector<Row> rows = rows_of(desktop, memory, scene, request, root);
  const bool seen_before = recall(
      memory, fmt::format("{} {} {} {}", scene.window.id, request.all, root, request.query.value_or("")));
  Baseline& baseline = memory.baselines.front().second;
  if (request.diff && seen_before) {
    text += changes(rows, baseline, static_cast<std::size_t>(request.max_chars));
  } else {
    baseline.clear();
    for (const Row& row : rows) baseline.emplace(row.index, row.text);
    text += rows.empty()
                ? (request.query ? "(Nothing matches.)\n" : "(No elements. Try capture: \"image\".)\n")
                : page(rows, request);
  }
  text += omissions(scene, request);
  return std::string(trim(text));
}

}  // namespace deskgate::apps
