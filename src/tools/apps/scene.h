// One fresh look at one window of an app, with the popups over it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tools/apps/directory.h"
#include "tools/apps/memory.h"
#include "tools/apps/outline.h"

namespace deskgate::apps {

// Its lines point into its elements, so it moves but is not copied.
struct Scene {
  Scene() = default;
  Scene(Scene&&) = default;
  Scene& operator=(Scene&&) = default;

  // All of the app's, from the top down.
  std::vector<Window> windows;
  Window window;
  // Null if the window has no accessibility tree.
  std::shared_ptr<Tree> tree;
  Frame frame;
  // The refs of all the tree's frames.
  std::vector<std::string> frames;
  Reading reading;
  std::vector<Line> lines;
  std::unique_ptr<Element> asked_cell;
  // The display and the tree disagree on what windows there are, as when one is just opening.
  bool in_flux = false;

  // Adds a line for a spreadsheet's cell by its address, such as "B7": empty cells are not read unasked.
  void ask_for_cell(std::string_view address);

  const Line* line_of(std::string_view ref) const;
  const Line* focused() const;
  // The element's whole place on the screen, whether in view or not. Empty if it has none.
  Rect place_of(const Element& element) const;
  std::vector<Rect> terminals() const;
  // The modal dialog that keeps input from `window`, if any.
  const Window* dialog_in_the_way() const;
};

// The window that has the user's attention, or would have if the app were in front. Throws not_found.
const Window& front_window(const std::vector<Window>& windows);

// Throws blocked if the app runs a terminal and has no tree to tell where it is.
void require_no_hidden_terminal(const Desktop& desktop, const Scene& scene);

// `window` is one of `windows`, which are the app's.
Scene read_scene(const Desktop& desktop, const App& app, std::vector<Window> windows, Window window,
                 Reach reach);

}  // namespace deskgate::apps
