#include "tools/apps/scene.h"

#include <algorithm>
#include <tuple>

#include "base/failure.h"
#include "tools/apps/address.h"
#include "tools/apps/projection.h"

namespace deskgate::apps {
namespace {

struct TreeFrame {
  std::shared_ptr<Tree> tree;
  Frame frame;
};

std::vector<std::shared_ptr<Tree>> trees_for(const Desktop& desktop, const App& app, const Window& window) {
  std::vector<std::shared_ptr<Tree>> trees = desktop.accessibility.trees(window.pid);
  // A Flatpak's tree comes through another of its processes.
  for (auto pid = app.pids.begin(); trees.empty() && pid != app.pids.end() && app.owns(window.pid); ++pid) {
    trees = desktop.accessibility.trees(*pid);
  }
  return trees;
}

std::vector<TreeFrame> frames_in(const std::vector<std::shared_ptr<Tree>>& trees) {
  std::vector<TreeFrame> frames;
  for (const auto& tree : trees) {
    for (Frame& frame : tree->frames()) frames.push_back({tree, std::move(frame)});
  }
  return frames;
}

// Nothing links a frame to its window, so they are paired by title, size, place and focus.
const TreeFrame* frame_of(const std::vector<TreeFrame>& frames, const Window& window) {
  constexpr double kMostMisfit = 4;
  const TreeFrame* best = nullptr;
  std::tuple<bool, bool, bool, bool> best_likeness;
  for (const TreeFrame& candidate : frames) {
    const Frame& frame = candidate.frame;
    const Projection projection(frame.bounds, window);
    const bool same_title = !window.title.empty() && frame.title.starts_with(window.title);
    const bool same_size = projection.misfit() <= kMostMisfit;
    const std::tuple likeness(same_title, same_size, projection(frame.bounds) == frame.bounds,
                              frame.active == window.focused);
    if (frame.popup || !(same_title || same_size) || (best != nullptr && likeness <= best_likeness)) continue;
    best = &candidate;
    best_likeness = likeness;
  }
  return best;
}

// The frame of each window, or null. Not every display knows which dialogs are modal, so their frames tell.
std::vector<const TreeFrame*> pair_with_frames(std::vector<Window>& windows,
                                               const std::vector<TreeFrame>& frames) {
  std::vector<const TreeFrame*> paired;
  paired.reserve(windows.size());
  for (Window& window : windows) {
    paired.push_back(window.popup ? nullptr : frame_of(frames, window));
    window.modal |= paired.back() != nullptr && paired.back()->frame.modal;
  }
  return paired;
}

// GTK 4 does not say where a popover lies, but there is a popup of its size, give or take a margin.
Point shift_onto_popup(const Rect& told, const std::vector<Window>& windows) {
  constexpr int kWidestMargins = 32;
  Point shift;
  for (const Window& window : windows) {
    const Rect& area = window.area;
    if (window.popup && (area & told) == told) return {};
    if (window.popup &&
        std::abs(area.width - told.width) + std::abs(area.height - told.height) <= kWidestMargins) {
      shift = {area.centre().x - told.centre().x, area.centre().y - told.centre().y};
    }
  }
  return shift;
}

void adopt_children(Element& element) {
  for (Element& child : element.children) {
    child.parent = &element;
    adopt_children(child);
  }
}

void read_lines(Scene& scene, const std::vector<Frame>& roots, Reach reach) {
  scene.reading = scene.tree->read(roots, reach);
  for (Element& root : scene.reading.roots) {
    root.overlay = root.ref != scene.frame.ref;
    adopt_children(root);
  }
  scene.lines = outline(scene.reading.roots);
}

bool misses_a_popup(const Scene& scene) {
  return std::ranges::any_of(scene.windows, &Window::popup) &&
         std::ranges::none_of(scene.lines, &Line::in_overlay);
}

}  // namespace

void Scene::ask_for_cell(std::string_view address) {
  const auto sheet = std::ranges::find_if(lines, [](const Line& line) { return line.element->sheet; });
  const auto place = parse_address(address);
  std::optional<Element> cell =
      sheet != lines.end() && place ? tree->cell(*sheet->element, place->y, place->x) : std::nullopt;
  if (!cell) return;
  cell->parent = sheet->element;
  asked_cell = std::make_unique<Element>(std::move(*cell));
  const Line line{.element = asked_cell.get(),
                  .depth = sheet->depth + 1,
                  .name = asked_cell->name,
                  .value = asked_cell->value};
  std::erase_if(lines, [&](const Line& other) { return other.element->ref == asked_cell->ref; });
  lines.push_back(line);
}

const Line* Scene::line_of(std::string_view ref) const {
  const auto found = std::ranges::find_if(lines, [&](const Line& line) { return line.element->ref == ref; });
  return found == lines.end() ? nullptr : &*found;
}

// Containers and tabs claim the focus along with what has it, so a field counts most, and then depth.
const Line* Scene::focused() const {
  const auto claim = [](const Line& line) {
    const Element& element = *line.element;
    return std::tuple(element.focused, element.is(Family::terminal), element.editable, line.depth);
  };
  const auto best = std::ranges::max_element(lines, {}, claim);
  return best != lines.end() && best->element->focused ? &*best : nullptr;
}

Rect Scene::place_of(const Element& element) const {
  const Rect bounds = tree->bounds(element);
  if (bounds.empty()) return {};
  const Projection projection(frame.bounds, window);
  const Element* overlay = &element;
  while (overlay != nullptr && !overlay->overlay) overlay = overlay->parent;
  if (overlay == nullptr) return projection(bounds);
  Rect place = projection(bounds);
  const Point shift = shift_onto_popup(projection(tree->bounds(*overlay)), windows);
  place.x += shift.x;
  place.y += shift.y;
  return place;
}

std::vector<Rect> Scene::terminals() const {
  std::vector<Rect> places;
  for (const Line& line : lines) {
    if (line.element->is(Family::terminal) && line.element->showing)
      places.push_back(place_of(*line.element));
  }
  return places;
}

const Window* Scene::dialog_in_the_way() const {
  // One that is no window's dialog is modal for all of them.
  const auto dialog = std::ranges::find_if(windows, [&](const Window& other) {
    const bool is_for_all = other.visible && std::ranges::count(windows, other.owner, &Window::id) == 0;
    return other.modal &&
           (other.owner == window.id || (is_for_all && !window.modal && window.owner != other.id));
  });
  return dialog == windows.end() ? nullptr : &*dialog;
}

const Window& front_window(const std::vector<Window>& windows) {
  const auto claim = [](const Window& window) {
    return std::tuple(!window.popup, window.visible, window.modal, window.focused);
  };
  const auto front = std::ranges::max_element(windows, {}, claim);
  if (front == windows.end() || front->popup) fail(Code::not_found, "The app has no window any more.");
  // A dialog that has just opened lies on top before it has the focus.
  const auto dialog = std::ranges::find_if(windows.begin(), front, [&](const Window& window) {
    return !window.popup && window.visible && window.modal && window.owner == front->id;
  });
  return *dialog;
}

void require_no_hidden_terminal(const Desktop& desktop, const Scene& scene) {
  if (!scene.tree && desktop.programs.hosts_terminal(scene.window.pid)) {
    fail(Code::blocked, "This window may be a terminal, which agents are never offered.");
  }
}

Scene read_scene(const Desktop& desktop, const App& app, std::vector<Window> windows, Window window,
                 Reach reach) {
  Scene scene;
  scene.windows = std::move(windows);
  scene.window = std::move(window);
  const std::vector<std::shared_ptr<Tree>> trees = trees_for(desktop, app, scene.window);
  if (reach == Reach::terminals) {
    if (std::ranges::none_of(trees, &Tree::has_pages) && !desktop.programs.hosts_terminal(scene.window.pid))
      return scene;
    reach = Reach::on_screen;
  }
  const std::vector<TreeFrame> frames = frames_in(trees);
  const TreeFrame* own = frame_of(frames, scene.window);
  scene.in_flux = own == nullptr && !frames.empty();
  if (own == nullptr) return scene;
  scene.tree = own->tree;
  scene.frame = own->frame;
  scene.window.modal |= scene.frame.modal;
  for (const TreeFrame& other : frames) {
    if (other.tree == own->tree) scene.frames.push_back(other.frame.ref);
  }

  // A frame that is no managed window's is a popup. Trees also list popups that are not on the screen.
  const std::vector<const TreeFrame*> managed = pair_with_frames(scene.windows, frames);
  std::vector<Frame> roots{own->frame};
  for (const TreeFrame& other : frames) {
    if (other.tree != own->tree || std::ranges::count(managed, &other) > 0 || !app.owns(scene.window.pid))
      continue;
    const Rect place = Projection(own->frame.bounds, scene.window)(other.frame.bounds);
    const bool is_up = (scene.window.hides_popups && !other.frame.modal) ||
                       std::ranges::any_of(scene.windows, [&](const Window& popup) {
                         return popup.popup && popup.area.contains(place.centre());
                       });
    if (is_up) roots.push_back(other.frame);
    scene.in_flux |= !is_up && other.frame.modal;
  }
  read_lines(scene, roots, reach);
  if ((misses_a_popup(scene) || scene.window.hides_popups) && scene.tree->search_for_popups())
    read_lines(scene, roots, reach);
  scene.in_flux |= misses_a_popup(scene);
  return scene;
}

}  // namespace deskgate::apps
