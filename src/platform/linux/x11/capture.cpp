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

  // Only within the window's shape: around a rounded corner, the pixels are those of what lies below.
  void draw_on(Canvas& canvas, xcb_window_t window) const {
    const auto shape =
        x_.get(xcb_shape_get_rectangles_reply, xcb_shape_get_rectangles(x_, window, XCB_SHAPE_SK_BOUNDING));
    if (!shape || !fetched()) return;
    for (const xcb_rectangle_t& part :
         std::span(xcb_shape_get_rectangles_rectangles(shape.get()), shape->rectangles_len)) {
      canvas.draw(memory_.pixels(), area_, {area_.x + part.x, area_.y + part.y, part.width, part.height},
                  depth_ == 32);
    }
  }

  bool fetched() const { return depth_ == 24 || depth_ == 32; }

 private:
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

void wait_until_drawn(const Connection& x) {
  const int drawn = xcb_get_extension_data(x, &xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY;
  const auto is_drawing = [&](const xcb_generic_event_t& event) { return type_of(event) == drawn; };
  if (!x.wait_for(1500ms, is_drawing))
    fail(Code::unresponsive, "The window is covered, and the app did not draw it.");
  const Time start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start < 100ms && x.wait_for(20ms, is_drawing)) {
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

  Canvas canvas(shot.area);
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
      wait_until_drawn(x);
      fetch_own_pixels(x, frames[at], ids[at], image);
    }
    // A popup may well have closed by now.
    if (at == 0 && !image.fetched())
      fail(Code::stale,
           "The window closed or changed size during the screenshot, or has an unusual colour depth.");
    image.draw_on(canvas, ids[at]);
    if (at == 0) std::ranges::for_each(shot.blanked, [&](const Rect& part) { canvas.blank(part); });
  }
  if (!has_redirected && bytes <= kMostBytesKept) {
    xcb_flush(x);
    const std::scoped_lock lock(mutex_);
    spare_ = std::move(equipment);
  }
  return canvas.to_jpeg(shot.shrink);
}

}  // namespace deskgate::platform::x11
