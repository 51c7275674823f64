#include "tools/apps/pointing.h"

#include <cstdlib>
#include <ranges>

#include "tools/apps/locate.h"
#include "tools/apps/screenshot.h"
#include "tools/apps/typing.h"

namespace deskgate::apps {
namespace {

constexpr int kLinesPerNotch = 3;
constexpr int kMostNotchesAtOnce = 20;
// GTK 3 animates a turn of the wheel, and the next turn cuts that short, so a round may not get far.
constexpr int kMostScrollRounds = 200;

int notches_for(std::int64_t lines) {
  return static_cast<int>((lines + (lines < 0 ? 1 - kLinesPerNotch : kLinesPerNotch - 1)) / kLinesPerNotch);
}

void require_no_terminal_at(Visit& visit, const Scene& scene, Point point) {
  require_no_hidden_terminal(visit.desktop(), scene);
  const bool on_popup = std::ranges::any_of(
      scene.windows, [&](const Window& window) { return window.popup && window.area.contains(point); });
  if (!on_popup &&
      std::ranges::any_of(scene.terminals(), [&](const Rect& pane) { return pane.contains(point); })) {
    fail(Code::blocked, "That point is in a terminal, which agents are never offered.");
  }
}

void click_at(Visit& visit, const Scene& scene, Point point, Button button, int count,
              Modifiers modifiers = {}) {
  require_no_terminal_at(visit, scene, point);
  visit.hands().click(point, button, count, modifiers);
}

void turn_wheel(Visit& visit, const Scene& scene, Point point, int notches, Button back, Button forth) {
  for (int left = std::abs(notches); left > 0; left -= kMostNotchesAtOnce) {
    click_at(visit, scene, point, notches < 0 ? back : forth, std::min(left, kMostNotchesAtOnce));
  }
}

// A part of the screen that scrolls, and the element that it shows.
struct View {
  Rect area;
  const Element* element = nullptr;
};

bool holds_only_rows_or_text(const Element* element) {
  while (element != nullptr && element->is(Family::wrapper) && element->children.size() == 1)
    element = &element->children.front();
  return element != nullptr && (element->is(Family::list) || element->is(Family::field));
}

// Elsewhere the wheel turns at the scroll bars, since it would change a slider that passed under the pointer.
void scroll_view(Visit& visit, const Scene& scene, const View& view, Point notches) {
  constexpr int kInset = 4;
  const Rect area = view.area & visit.desktop().windows.screen();
  const Point centre = area.centre();
  const bool is_safe = holds_only_rows_or_text(view.element);
  turn_wheel(visit, scene, is_safe ? centre : Point{area.right() - kInset, centre.y}, notches.y,
             Button::wheel_up, Button::wheel_down);
  turn_wheel(visit, scene, is_safe ? centre : Point{centre.x, area.bottom() - kInset}, notches.x,
             Button::wheel_left, Button::wheel_right);
}

// What `element` is seen through, or would be once scrolled to from `place`.
View view_of(const Scene& scene, const Element& element, const Rect& place) {
  std::vector<const Element*> holders;
  for (const Element* holder = &element; !holder->overlay && holder->parent != nullptr;)
    holders.push_back(holder = holder->parent);
  const bool floats = (holders.empty() ? element : *holders.back()).overlay;
  View view{floats ? scene.window.area | place : scene.window.area};
  for (const Element* holder : std::views::reverse(holders)) {
    // A tab or a menu has the place of its label, and a row that of its first cell.
    const bool has_own_place =
        !holder->is(Family::tab) && !holder->is(Family::menu) && !holder->is(Family::item);
    const Rect inner = has_own_place ? view.area & scene.place_of(*holder) : Rect{};
    if (inner.empty()) continue;
    view = {inner, holder};
    // A page's elements may lie outside their parents.
    if (holder->is(Family::document) || (holder->scrolls && !place.empty() && (inner & place).empty())) break;
  }
  return view;
}

// GTK 3 gives no place for what is out of view, so its way is told from the order of the tree.
int way_to(const Found& found) {
  const Element* holder = found.element().parent;
  while (holder != nullptr && !holder->showing) holder = holder->parent;
  const Element* first = holder == nullptr ? nullptr : holder->find([&](const Element& element) {
    return &element == &found.element() || (&element != holder && element.showing);
  });
  return first == &found.element() ? -1 : 1;
}

// Turns the wheel toward a place, learning as it goes how far a notch moves.
class Approach {
 public:
  Point notches(const Rect& view, const Rect& place) {
    const Point gap{
        place.right() <= view.x || place.x >= view.right() ? place.centre().x - view.centre().x : 0,
        place.bottom() <= view.y || place.y >= view.bottom() ? place.centre().y - view.centre().y : 0};
    const int moved = std::abs(place.x - last_place_.x) + std::abs(place.y - last_place_.y);
    if (last_notches_ > 0) pixels_ = std::max(1, moved / last_notches_);
    stuck_ = last_notches_ > 0 && moved == 0;
    const auto turns = [&](int pixels) {
      return pixels == 0 ? 0 : pixels / pixels_ + (pixels < 0 ? -1 : 1) * int{std::abs(pixels) < pixels_};
    };
    const Point notches{turns(gap.x), turns(gap.y)};
    last_place_ = place;
    last_notches_ = std::abs(notches.x) + std::abs(notches.y);
    return notches;
  }

  bool stuck() const { return stuck_; }

 private:
  int pixels_ = 150;
  Rect last_place_;
  int last_notches_ = 0;
  bool stuck_ = false;
};

struct Aim {
  std::shared_ptr<Scene> scene;
  Point point;
};

// Brings the app forward and the element into view.
Aim aim_at(Visit& visit, Found found) {
  if (found.line->in_closed_menu)
    fail(Code::failed, "The {} is in a closed menu. Open the menu first.", mention(found));
  if (visit.hands().take(found.scene->window.id)) found = still(visit, found);
  Approach approach;
  for (int round = 0; round < kMostScrollRounds && !approach.stuck(); ++round) {
    const Scene& scene = *found.scene;
    const Rect place = scene.place_of(found.element());
    const View view = view_of(scene, found.element(), place);
    if (const Rect seen = place & view.area; found.element().showing && !seen.empty()) {
      const Rect reachable = seen & visit.desktop().windows.screen();
      const Point point = (reachable.empty() ? seen : reachable).centre();
      if (!visit.hands().bring_on_screen(point)) return {found.scene, point};
    } else if (round > 0 || !visit.act([&] { return found.tree().scroll_into_view(found.element()); })) {
      const Point notches = place.empty() ? Point{0, way_to(found) * 3} : approach.notches(view.area, place);
      if (notches == Point{} || approach.stuck()) break;
      scroll_view(visit, scene, view, notches);
    }
    visit.settle();
    found = still(visit, found);
  }
  fail(Code::failed, "The {} could not be brought into view. Open the tab or section that holds it.",
       mention(found));
}

Aim aim_at(Visit& visit, const api::Target& target) {
  if (target.is_element()) {
    const Found found = locate(visit, target);
    require_operable(found);
    return aim_at(visit, found);
  }
  const WindowId window = current_viewport(visit).window;
  visit.work_in(window, visit.windows());
  visit.hands().take(window);
  const Point pixel{static_cast<int>(*target.x), static_cast<int>(*target.y)};
  visit.hands().bring_on_screen(on_screen(current_viewport(visit), pixel));
  return {visit.look(), on_screen(current_viewport(visit), pixel)};
}

View largest_view(const Scene& scene) {
  View largest;
  for (const Element& root : scene.reading.roots) {
    root.each([&](const Element& element) {
      const Rect area =
          element.scrolls && element.showing ? scene.place_of(element) & scene.window.area : Rect{};
      if (!area.empty() && area.width * area.height >= largest.area.width * largest.area.height)
        largest = {area, &element};
    });
  }
  return largest;
}

void forget_pending_focus(Visit& visit) {
  visit.remember([](Memory& memory) { memory.pending_focus.clear(); });
}

// Where the display does not say where a menu or a drop-down list lies, neither does GTK 4. The arrow keys
// lead to an item all the same, and the tree tells when they have.
void choose_by_keys(Visit& visit, const Found& item) {
  const auto has_cursor = [&] {
    const Found now = still(visit, item);
    const Element* row = now.element().within(Family::item);
    const Element& holder = row != nullptr ? *row : now.element();
    return holder.focused || holder.selected;
  };
  for (std::size_t keys = 0; !has_cursor(); ++keys) {
    if (keys > item.scene->lines.size())
      fail(Code::failed, "The arrow keys did not lead to the {}.", mention(item));
    send_keys(visit, parse_chords(keys == 0 ? "home" : "down"));
    visit.settle();
  }
  send_keys(visit, parse_chords("return"));
}

}  // namespace

void point_and_click(Visit& visit, const Found& found) {
  const bool is_item =
      found.element().is(Family::menu_item) || found.element().within(Family::item) != nullptr;
  if (found.scene->window.hides_popups && found.line->in_overlay && is_item)
    return choose_by_keys(visit, found);
  const Aim aim = aim_at(visit, found);
  click_at(visit, *aim.scene, aim.point, Button::left, 1);
}

void press(Visit& visit, const Found& found) {
  require_operable(found);
  const Element& element = found.element();
  // Wayland lets an app open a popup only in answer to real input.
  const bool opens_popup =
      element.is(Family::menu) || element.is(Family::menu_item) || element.is(Family::combo);
  if (found.scene->window.is_wayland && opens_popup && element.showing && !found.line->in_overlay &&
      !found.line->in_closed_menu) {
    return point_and_click(visit, found);
  }
  const bool asked = visit.act([&] {
    return found.tree().activate(element) ||
           (element.is(Family::tab) && found.tree().choose(*element.parent, element));
  });
  if (!asked) point_and_click(visit, found);
}

void perform(Visit& visit, const api::Click& click) {
  const Button button = click.button == "left"    ? Button::left
                        : click.button == "right" ? Button::right
                                                  : Button::middle;
  const Modifiers modifiers = parse_modifiers(click.modifiers);
  if (click.target.is_element() && button == Button::left && click.count == 1 && modifiers == Modifiers{}) {
    press(visit, locate(visit, click.target));
  } else {
    const Aim aim = aim_at(visit, click.target);
    click_at(visit, *aim.scene, aim.point, button, static_cast<int>(click.count), modifiers);
  }
  forget_pending_focus(visit);
}

void perform(Visit& visit, const api::Scroll& scroll) {
  const Point notches{notches_for(scroll.dx), notches_for(scroll.dy)};
  Aim aim;
  if (scroll.target.is_element() || scroll.target.is_point()) {
    aim = aim_at(visit, scroll.target);
  } else {
    visit.hands().take(visit.working_window(visit.windows()).id);
    aim.scene = visit.look();
    if (const View view = largest_view(*aim.scene); view.element != nullptr)
      return scroll_view(visit, *aim.scene, view, notches);
    aim.point = aim.scene->window.area.centre();
  }
  turn_wheel(visit, *aim.scene, aim.point, notches.y, Button::wheel_up, Button::wheel_down);
  turn_wheel(visit, *aim.scene, aim.point, notches.x, Button::wheel_left, Button::wheel_right);
}

void perform(Visit& visit, const api::Drag& drag) {
  // Bringing the second end into view can move the first.
  aim_at(visit, drag.to);
  const Aim from = aim_at(visit, drag.from);
  const std::size_t deeds = visit.deeds();
  const Aim to = aim_at(visit, drag.to);
  if (visit.deeds() != deeds)
    fail(Code::failed, "The drag's two ends are not in view together. Scroll until they are.");
  require_no_terminal_at(visit, *from.scene, from.point);
  require_no_terminal_at(visit, *to.scene, to.point);
  visit.hands().drag(from.point, to.point);
  forget_pending_focus(visit);
}

}  // namespace deskgate::apps
