#include "platform/linux/x11/capture.h"

#include <xcb/composite.h>
#include <xcb/damage.h>
#include <xcb/shape.h>
#include <xcb/shm.h>

#include <algorithm>
#include <array>

#include "platform/linux/x11/canvas.h"
#include "platform/linux/x11/windows.h"

namespace deskgate::platform::x11 {
namespace {

using apps::Rect;

std::vector<Rect> without(const std::vector<Rect>& region, const Rect& hole) {
  std::vector<Rect> rest;
  for (const Rect& part : region) {
    const Rect cut = part & hole;
    if (cut.empty()) {
      rest.push_back(part);
      continue;
    }
    const std::array around{Rect{part.x, part.y, part.width, cut.y - part.y},
                            Rect{part.x, cut.bottom(), part.width, part.bottom() - cut.bottom()},
                            Rect{part.x, cut.y, cut.x - part.x, cut.height},
                            Rect{cut.right(), cut.y, part.right() - cut.right(), cut.height}};
    std::ranges::copy_if(around, std::back_inserter(rest), std::not_fn(&Rect::empty));
  }
  return rest;
}

// One window's pixels.
class SharedImage {
 public:
  SharedImage(const Connection& x, const SharedMemory& memory, const Rect& area)
      : x_(x), memory_(memory), area_(area) {}

  void fetch(xcb_drawable_t source, apps::Point from = {}) {
    const auto reply = x_.get(
        xcb_shm_get_image_reply,
        xcb_shm_get_image(x_, source, static_cast<std::int16_t>(from.x), static_cast<std::int16_t>(from.y),
                          area_.width, area_.height, ~0U, XCB_IMAGE_FORMAT_Z_PIXMAP, memory_.segment(), 0));
    depth_ = reply ? reply->depth : 0;
  }

  void draw_on(Canvas& canvas, xcb_window_t window) const {
    for (const Rect& part : shape_of(window)) canvas.draw(memory_.pixels().data(), area_, part, depth_ == 32);
  }

  // For a canvas that works in these very pixels.
  void trim(Canvas& canvas, xcb_window_t window) const {
    std::vector<Rect> outside{area_};
    for (const Rect& part : shape_of(window)) outside = without(outside, part);
    for (const Rect& part : outside) canvas.blank(part);
  }

  bool fetched() const { return depth_ == 24 || depth_ == 32; }

 private:
  // Outside it, as around a rounded corner, the pixels are those of what lies below.
  std::vector<Rect> shape_of(xcb_window_t window) const {
    const auto shape =
        x_.get(xcb_shape_get_rectangles_reply, xcb_shape_get_rectangles(x_, window, XCB_SHAPE_SK_BOUNDING));
    std::vector<Rect> parts;
    if (!shape || !fetched()) return parts;
    for (const xcb_rectangle_t& part :
         std::span(xcb_shape_get_rectangles_rectangles(shape.get()), shape->rectangles_len))
      parts.push_back({area_.x + part.x, area_.y + part.y, part.width, part.height});
    return parts;
  }

  const Connection& x_;
  const SharedMemory& memory_;
  Rect area_;
  int depth_ = 0;
};

Rect outline_of(const xcb_get_geometry_reply_t& geometry) {
  return {geometry.x, geometry.y, geometry.width + 2 * geometry.border_width,
          geometry.height + 2 * geometry.border_width};
}

// Whether the screen shows all of `area`, but for what the shot's own windows cover.
bool is_in_plain_view(const Connection& x, xcb_window_t frame, const Rect& area,
                      const std::vector<xcb_window_t>& own_frames) {
  std::vector<std::pair<xcb_get_window_attributes_cookie_t, xcb_get_geometry_cookie_t>> asked;
  for (const xcb_window_t above : stacking_order(x)) {
    if (above == frame) break;
    if (std::ranges::count(own_frames, above) == 0)
      asked.emplace_back(xcb_get_window_attributes(x, above), xcb_get_geometry(x, above));
  }
  bool is_clear = (area & x.screen()) == area;
  for (const auto& [attributes_cookie, geometry_cookie] : asked) {
    const auto attributes = x.get(xcb_get_window_attributes_reply, attributes_cookie);
    const auto geometry = x.get(xcb_get_geometry_reply, geometry_cookie);
    const bool is_drawn = attributes && geometry && attributes->map_state == XCB_MAP_STATE_VIEWABLE &&
                          attributes->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT;
    is_clear &= !is_drawn || (outline_of(*geometry) & area).empty();
  }
  return is_clear;
}

// Gives a covered window pixels of its own. They start as a copy of the screen, other apps included, so they
// are wiped before the app is asked to draw. The window goes back to normal when the connection closes.
void give_own_pixels(const Connection& x, xcb_window_t frame, xcb_window_t window) {
  xcb_composite_redirect_window(x, frame, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  const xcb_gcontext_t black = xcb_generate_id(x);
  const std::array<std::uint32_t, 2> settings{0, XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS};
  xcb_create_gc(x, black, window, XCB_GC_FOREGROUND | XCB_GC_SUBWINDOW_MODE, settings.data());
  const xcb_rectangle_t all{0, 0, INT16_MAX, INT16_MAX};
  if (!x.succeeded(xcb_poly_fill_rectangle_checked(x, window, black, 1, &all)))
    fail(Code::stale, "The window closed during the screenshot.");
  for (std::vector<xcb_window_t> left{window}; !left.empty();) {
    const xcb_window_t next = left.back();
    left.pop_back();
    xcb_clear_area(x, 1, next, 0, 0, 0, 0);
    const auto tree = x.get(xcb_query_tree_reply, xcb_query_tree(x, next));
    if (tree)
      std::ranges::copy(std::span(xcb_query_tree_children(tree.get()), tree->children_len),
                        std::back_inserter(left));
  }
}

void watch_drawing(const Connection& x, xcb_window_t window) {
  xcb_damage_create(x, xcb_generate_id(x), window, XCB_DAMAGE_REPORT_LEVEL_RAW_RECTANGLES);
  x.round_trip();
  x.wait_for(0s, [](const auto&) { return false; });
}

// Until the app has drawn on every pixel. One that leaves some to the window's background is done when it
// has had the request and has been still for a while.
void wait_until_drawn(const Connection& x, xcb_window_t window, const Rect& area) {
  const int drawn = xcb_get_extension_data(x, &xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY;
  std::vector<Rect> blank{{0, 0, area.width, area.height}};
  const auto is_drawing = [&](const xcb_generic_event_t& event) {
    if (type_of(event) != drawn) return false;
    const xcb_rectangle_t& part = reinterpret_cast<const xcb_damage_notify_event_t&>(event).area;
    blank = without(blank, {part.x, part.y, part.width, part.height});
    return true;
  };
  if (!catches_up(x, window) || !x.wait_for(1500ms, is_drawing))
    fail(Code::unresponsive, "The window is covered, and the app did not draw it.");
  const Time start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start < (blank.empty() ? 100ms : 1500ms) &&
         x.wait_for(blank.empty() ? 20ms : 500ms, is_drawing)) {
  }
}

// False if the frame has no pixels of its own. Only these can be fetched for what lies off the screen.
bool fetch_own_pixels(const Connection& x, xcb_window_t frame, xcb_window_t window, SharedImage& image) {
  const xcb_pixmap_t pixels = xcb_generate_id(x);
  if (!x.succeeded(xcb_composite_name_window_pixmap_checked(x, frame, pixels))) return false;
  const auto offset =
      x.get(xcb_translate_coordinates_reply, xcb_translate_coordinates(x, window, frame, 0, 0));
  const auto geometry = x.get(xcb_get_geometry_reply, xcb_get_geometry(x, frame));
  if (offset && geometry)
    image.fetch(pixels, {offset->dst_x + geometry->border_width, offset->dst_y + geometry->border_width});
  xcb_free_pixmap(x, pixels);
  return true;
}

}  // namespace

std::unique_ptr<Capture::Equipment> Capture::equip(std::size_t bytes) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Equipment> equipment = std::move(spare_);
  lock.unlock();
  if (equipment) equipment->x.wait_for(0s, [](const auto&) { return false; });
  if (!equipment || xcb_connection_has_error(equipment->x) != 0) {
    equipment = std::make_unique<Equipment>();
    xcb_discard_reply(equipment->x, xcb_composite_query_version(equipment->x, 0, 4).sequence);
    xcb_discard_reply(equipment->x, xcb_damage_query_version(equipment->x, 1, 1).sequence);
  }
  if (!equipment->memory || equipment->memory->size() < bytes) equipment->memory.emplace(equipment->x, bytes);
  return equipment;
}

api::Image Capture::take(const apps::Shot& shot) {
  constexpr std::size_t kMostBytes = 400'000'000;
  constexpr std::size_t kMostBytesKept = 10'000'000;
  const std::size_t bytes = std::size_t{4} * shot.area.width * shot.area.height;
  if (bytes > kMostBytes) fail(Code::unsupported, "The window has more than 100 million pixels.");
  std::unique_ptr<Equipment> equipment = equip(bytes);
  const Connection& x = equipment->x;
  bool has_redirected = false;
  std::vector<xcb_window_t> ids;
  ids.reserve(shot.windows.size());
  for (const apps::Window& window : shot.windows) ids.push_back(window.id);
  const std::vector<xcb_window_t> frames = top_levels(x, ids);

  // A window by itself is the picture already.
  const bool is_alone = ids.size() == 1 && shot.windows.front().area == shot.area;
  Canvas canvas = is_alone ? Canvas(shot.area, equipment->memory->pixels()) : Canvas(shot.area);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    SharedImage image(x, *equipment->memory, shot.windows[at].area);
    bool is_drawing = false;
    x.alone([&] {
      const auto origin =
          x.get(xcb_translate_coordinates_reply, xcb_translate_coordinates(x, ids[at], x.root(), 0, 0));
      if (!origin) return;
      const Rect area{origin->dst_x, origin->dst_y, shot.windows[at].area.width,
                      shot.windows[at].area.height};
      // Under a compositor, every window has pixels of its own already.
      if (fetch_own_pixels(x, frames[at], ids[at], image)) return;
      if (is_in_plain_view(x, frames[at], area, frames)) return image.fetch(ids[at]);
      is_drawing = true;
      give_own_pixels(x, frames[at], ids[at]);
      watch_drawing(x, ids[at]);
    });
    if (is_drawing) {
      has_redirected = true;
      wait_until_drawn(x, ids[at], shot.windows[at].area);
      fetch_own_pixels(x, frames[at], ids[at], image);
    }
    // A popup may well have closed by now.
    if (at == 0 && !image.fetched())
      fail(Code::stale,
           "The window closed or changed size during the screenshot, or has an unusual colour depth.");
    is_alone ? image.trim(canvas, ids[at]) : image.draw_on(canvas, ids[at]);
    if (at == 0) std::ranges::for_each(shot.blanked, [&](const Rect& part) { canvas.blank(part); });
  }
  api::Image picture = canvas.to_jpeg(shot.shrink);
  if (!has_redirected && bytes <= kMostBytesKept) {
    xcb_flush(x);
    const std::scoped_lock lock(mutex_);
    spare_ = std::move(equipment);
  }
  return picture;
}

}  // namespace deskgate::platform::x11
