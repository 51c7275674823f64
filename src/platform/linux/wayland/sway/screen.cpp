#include "platform/linux/wayland/sway/screen.h"

#include <wayland-protocols.h>
#include <wayland-viewporter.h>

#include <list>

#include "base/failure.h"
#include "platform/linux/wayland/client/shared_file.h"

namespace deskgate::platform::wayland {
namespace {

struct Buffer {
  Buffer(Registry& registry, std::uint32_t format, int width, int height, int stride)
      : file(static_cast<std::size_t>(stride) * height) {
    const Owned<wl_shm_pool> pool(
        wl_shm_create_pool(registry.require<wl_shm>(wl_shm_interface), file.descriptor(), stride * height),
        wl_shm_pool_destroy);
    buffer.reset(wl_shm_pool_create_buffer(pool.get(), 0, width, height, stride, format));
  }

  SharedFile file;
  Owned<wl_buffer> buffer{nullptr, wl_buffer_destroy};
};

pixman_format_code_t opaque_format(std::uint32_t format) {
  static const std::map<std::uint32_t, pixman_format_code_t> kFormats{
      {WL_SHM_FORMAT_ARGB8888, PIXMAN_x8r8g8b8},
      {WL_SHM_FORMAT_XRGB8888, PIXMAN_x8r8g8b8},
      {WL_SHM_FORMAT_ABGR8888, PIXMAN_x8b8g8r8},
      {WL_SHM_FORMAT_XBGR8888, PIXMAN_x8b8g8r8},
      {WL_SHM_FORMAT_XRGB2101010, PIXMAN_x2r10g10b10},
      {WL_SHM_FORMAT_XBGR2101010, PIXMAN_x2b10g10r10},
      {WL_SHM_FORMAT_BGR888, PIXMAN_b8g8r8}};
  if (!kFormats.contains(format)) fail(Code::unsupported, "The screen has an unusual colour format.");
  return kFormats.at(format);
}

void copy_output(Registry& registry, wl_output* handle, const Output& output, const apps::Rect& part,
                 Picture& picture) {
  struct Copy {
    Pixels pixels;
    std::uint32_t format = 0;
    bool has_news = false;
    bool failed = false;
  };
  static constexpr zwlr_screencopy_frame_v1_listener kListener{
      .buffer =
          [](void* data, auto*, std::uint32_t format, std::uint32_t width, std::uint32_t height,
             std::uint32_t stride) {
            Copy& copy = *static_cast<Copy*>(data);
            std::tie(copy.format, copy.pixels.width, copy.pixels.height, copy.pixels.stride, copy.has_news) =
                std::tuple(format, width, height, stride, true);
          },
      .flags = [](void* data, auto*,
                  std::uint32_t flags) { static_cast<Copy*>(data)->pixels.upside_down = (flags & 1U) != 0; },
      .ready = [](void* data, auto...) { static_cast<Copy*>(data)->has_news = true; },
      .failed = [](void* data, auto*) { *static_cast<Copy*>(data) = {.has_news = true, .failed = true}; }};
  Copy copy{.pixels = {.quarter_turns = output.quarter_turns, .mirrored = output.mirrored}};
  const Owned<zwlr_screencopy_frame_v1> frame(
      zwlr_screencopy_manager_v1_capture_region(
          registry.require<zwlr_screencopy_manager_v1>(zwlr_screencopy_manager_v1_interface), 0, handle,
          part.x - output.area.x, part.y - output.area.y, part.width, part.height),
      zwlr_screencopy_frame_v1_destroy);
  zwlr_screencopy_frame_v1_add_listener(frame.get(), &kListener, &copy);
  const auto wait = [&] {
    registry.dispatch_until(copy.has_news);
    copy.has_news = false;
    if (copy.failed) fail(Code::failed, "sway gave no picture. The screen may be off.");
  };
  wait();
  const Buffer buffer(registry, copy.format, copy.pixels.width, copy.pixels.height, copy.pixels.stride);
  zwlr_screencopy_frame_v1_copy(frame.get(), buffer.buffer.get());
  wait();
  copy.pixels.bytes = buffer.file.bytes();
  copy.pixels.format = opaque_format(copy.format);
  picture.draw(copy.pixels, part, part);
}

// One clear pixel, stretched over an output.
struct Sheet {
  Sheet(Registry& registry, wl_output* output, const apps::Rect& place)
      : area(place),
        surface(wl_compositor_create_surface(registry.require<wl_compositor>(wl_compositor_interface)),
                wl_surface_destroy),
        layer(zwlr_layer_shell_v1_get_layer_surface(
                  registry.require<zwlr_layer_shell_v1>(zwlr_layer_shell_v1_interface), surface.get(), output,
                  ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY, "deskgate"),
              zwlr_layer_surface_v1_destroy),
        viewport(wp_viewporter_get_viewport(registry.require<wp_viewporter>(wp_viewporter_interface),
                                            surface.get()),
                 wp_viewport_destroy) {
    static constexpr zwlr_layer_surface_v1_listener kListener{
        [](void*, zwlr_layer_surface_v1* self, std::uint32_t serial, auto...) {
          zwlr_layer_surface_v1_ack_configure(self, serial);
        },
        ignore};
    wl_surface_set_user_data(surface.get(), this);
    zwlr_layer_surface_v1_add_listener(layer.get(), &kListener, nullptr);
    zwlr_layer_surface_v1_set_anchor(layer.get(), ZWLR_LAYER_SURFACE_V1_ANCHOR_ALL);
    zwlr_layer_surface_v1_set_exclusive_zone(layer.get(), -1);
    wp_viewport_set_destination(viewport.get(), area.width, area.height);
    wl_surface_commit(surface.get());
  }

  apps::Rect area;
  Owned<wl_surface> surface;
  Owned<zwlr_layer_surface_v1> layer;
  Owned<wp_viewport> viewport;
};

}  // namespace

void copy_screen(Registry& registry, std::span<const Output> outputs, const apps::Rect& area,
                 Picture& picture) {
  const auto handles = registry.outputs();
  for (const Output& output : outputs) {
    if (const apps::Rect part = area & output.area; !part.empty() && handles.contains(output.name))
      copy_output(registry, handles.at(output.name).get(), output, part, picture);
  }
}

std::optional<apps::Point> find_pointer(Registry& registry, std::span<const Output> outputs,
                                        const std::function<void()>& nudge) {
  static constexpr wl_pointer_listener kListener{
      .enter =
          [](void* found, wl_pointer*, std::uint32_t, wl_surface* surface, wl_fixed_t x, wl_fixed_t y) {
            if (surface == nullptr) return;
            const apps::Rect& area = static_cast<Sheet*>(wl_surface_get_user_data(surface))->area;
            *static_cast<std::optional<apps::Point>*>(found) = {area.x + wl_fixed_to_int(x),
                                                                area.y + wl_fixed_to_int(y)};
          },
      .leave = ignore,
      .motion = ignore,
      .button = ignore,
      .axis = ignore};
  std::optional<apps::Point> found;
  const auto handles = registry.outputs();
  const Buffer clear(registry, WL_SHM_FORMAT_ARGB8888, 1, 1, 4);
  {
    std::list<Sheet> sheets;
    const Owned<wl_pointer> pointer(wl_seat_get_pointer(registry.seat()), wl_pointer_release);
    wl_pointer_add_listener(pointer.get(), &kListener, &found);
    for (const Output& output : outputs) {
      if (handles.contains(output.name))
        sheets.emplace_back(registry, handles.at(output.name).get(), output.area);
    }
    registry.round_trip();
    for (const Sheet& sheet : sheets) {
      wl_surface_attach(sheet.surface.get(), clear.buffer.get(), 0, 0);
      wl_surface_commit(sheet.surface.get());
    }
    nudge();
    registry.round_trip();
  }
  registry.round_trip();
  return found;
}

}  // namespace deskgate::platform::wayland
