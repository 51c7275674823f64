#include "platform/linux/x11/windows.h"

#include <unistd.h>
#include <xcb/randr.h>
#include <xcb/res.h>

#include <algorithm>
#include <array>
#include <thread>

#include "base/utf8.h"

namespace deskgate::platform::x11 {
namespace {

using apps::Rect;

// A window manager takes what a pager asks for the user's own wish.
constexpr std::uint32_t kFromPager = 2;

std::vector<xcb_window_t> managed_windows(const Connection& x) {
  const Property list = x.property(x.ask_property(x.root(), "_NET_CLIENT_LIST"));
  return {list.words().begin(), list.words().end()};
}

bool has_window_manager(const Connection& x) {
  return !x.property(x.ask_property(x.root(), "_NET_SUPPORTING_WM_CHECK")).words().empty();
}

// The server's own word on which process made a window. _NET_WM_PID is only the window's claim.
class Owners {
 public:
  explicit Owners(const Connection& x) : client_bits_(~xcb_get_setup(x)->resource_id_mask) {
    const xcb_res_client_id_spec_t all{.client = 0, .mask = XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
    const auto reply = x.get(xcb_res_query_client_ids_reply, xcb_res_query_client_ids(x, 1, &all));
    if (!reply) return;
    for (auto id = xcb_res_query_client_ids_ids_iterator(reply.get()); id.rem > 0;
         xcb_res_client_id_value_next(&id)) {
      pids_[id.data->spec.client & client_bits_] =
          static_cast<apps::Pid>(*xcb_res_client_id_value_value(id.data));
    }
  }

  apps::Pid of(xcb_window_t window) const {
    const auto found = pids_.find(window & client_bits_);
    return found == pids_.end() ? 0 : found->second;
  }

 private:
  std::uint32_t client_bits_;
  std::map<std::uint32_t, apps::Pid> pids_;
};

// `margins` are left, right, top and bottom.
Rect grown(const Rect& rect, const Property& margins, int sign) {
  if (margins.words().size() != 4) return rect;
  const auto margin = [&](std::size_t side) {
    return sign * static_cast<std::int16_t>(margins.words()[side]);
  };
  return {rect.x - margin(0), rect.y - margin(2), rect.width + margin(0) + margin(1),
          rect.height + margin(2) + margin(3)};
}

// WM_NAME is Latin-1 by the ICCCM, though many programs put UTF-8 there.
std::string from_old_title(std::string_view bytes) {
  if (std::string text = utf8::scrub(std::string(bytes)); text == bytes) return text;
  std::u32string points;
  for (const char byte : bytes) points += static_cast<unsigned char>(byte);
  return utf8::encode(points);
}

// All the questions about one window, so that those about every window go out before any answer is awaited.
class Questions {
 public:
  Questions(const Connection& x, xcb_window_t id)
      : id_(id),
        attributes_(xcb_get_window_attributes(x, id)),
        geometry_(xcb_get_geometry(x, id)),
        origin_(xcb_translate_coordinates(x, id, x.root(), 0, 0)) {
    std::ranges::transform(kProperties, properties_.begin(),
                           [&](std::string_view name) { return x.ask_property(id, name); });
  }

  std::optional<apps::Window> answers(const Connection& x) const {
    const auto attributes = x.get(xcb_get_window_attributes_reply, attributes_);
    const auto geometry = x.get(xcb_get_geometry_reply, geometry_);
    const auto origin = x.get(xcb_translate_coordinates_reply, origin_);
    const auto [title, old_title, owner, state, type, role, frame, shadow] =
        std::apply([&](auto... cookies) { return std::tuple(x.property(cookies)...); }, properties_);
    if (!attributes || !geometry || !origin || type.has(x.atom("_NET_WM_WINDOW_TYPE_TOOLTIP")))
      return std::nullopt;

    const Rect area{origin->dst_x, origin->dst_y, geometry->width, geometry->height};
    return apps::Window{
        .id = id_,
        .title =
            title.text().empty() ? from_old_title(old_title.text()) : utf8::scrub(std::string(title.text())),
        .area = area,
        .with_frame = grown(area, frame, 1),
        .without_shadow = grown(area, shadow, -1),
        .owner = owner.words().empty() ? 0 : owner.words().front(),
        .popup = attributes->override_redirect != 0,
        .visible = attributes->map_state == XCB_MAP_STATE_VIEWABLE,
        // LibreOffice's drop-down lists call themselves modal.
        .modal = state.has(x.atom("_NET_WM_STATE_MODAL")) && attributes->override_redirect == 0,
        .file_chooser = role.text() == "GtkFileChooserDialog" || role.text() == "file_dialog",
        .shell =
            type.has(x.atom("_NET_WM_WINDOW_TYPE_DOCK")) || type.has(x.atom("_NET_WM_WINDOW_TYPE_DESKTOP"))};
  }

 private:
  static constexpr std::array<std::string_view, 8> kProperties{
      "_NET_WM_NAME",        "WM_NAME",        "WM_TRANSIENT_FOR",   "_NET_WM_STATE",
      "_NET_WM_WINDOW_TYPE", "WM_WINDOW_ROLE", "_NET_FRAME_EXTENTS", "_GTK_FRAME_EXTENTS"};

  xcb_window_t id_;
  xcb_get_window_attributes_cookie_t attributes_;
  xcb_get_geometry_cookie_t geometry_;
  xcb_translate_coordinates_cookie_t origin_;
  std::array<xcb_get_property_cookie_t, kProperties.size()> properties_{};
};

// Beside a smaller monitor lies a part of the screen that the pointer stops short of.
bool is_on_a_monitor(const Connection& x, apps::Point point) {
  const auto reply = x.get(xcb_randr_get_monitors_reply, xcb_randr_get_monitors(x, x.root(), 1));
  if (!reply || reply->nMonitors == 0) return true;
  for (auto monitor = xcb_randr_get_monitors_monitors_iterator(reply.get()); monitor.rem > 0;
       xcb_randr_monitor_info_next(&monitor)) {
    if (Rect{monitor.data->x, monitor.data->y, monitor.data->width, monitor.data->height}.contains(point))
      return true;
  }
  return false;
}

void send_to(const Connection& x, xcb_window_t receiver, std::uint32_t mask, xcb_window_t about,
             xcb_atom_t type, std::array<std::uint32_t, 5> data) {
  xcb_client_message_event_t message{
      .response_type = XCB_CLIENT_MESSAGE, .format = 32, .window = about, .type = type};
  std::ranges::copy(data, message.data.data32);
  xcb_send_event(x, 0, receiver, mask, reinterpret_cast<const char*>(&message));
}

void tell_window_manager(const Connection& x, xcb_window_t about, std::string_view type,
                         std::array<std::uint32_t, 5> data) {
  send_to(x, x.root(), XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY, about,
          x.atom(type), data);
}

}  // namespace

std::vector<xcb_window_t> top_levels(const Connection& x, std::vector<xcb_window_t> windows) {
  std::vector<std::size_t> rising(windows.size());
  std::ranges::generate(rising, [at = std::size_t{0}]() mutable { return at++; });
  while (!rising.empty()) {
    std::vector<std::pair<std::size_t, xcb_query_tree_cookie_t>> asked;
    for (const std::size_t at : std::exchange(rising, {}))
      asked.emplace_back(at, xcb_query_tree(x, windows[at]));
    for (const auto& [at, cookie] : asked) {
      const auto tree = x.get(xcb_query_tree_reply, cookie);
      if (tree && tree->parent == x.root()) continue;
      windows[at] = tree ? tree->parent : 0;
      if (windows[at] != 0) rising.push_back(at);
    }
  }
  return windows;
}

std::vector<xcb_window_t> stacking_order(const Connection& x) {
  const auto tree = x.get(xcb_query_tree_reply, xcb_query_tree(x, x.root()));
  if (!tree) return {};
  const std::span children(xcb_query_tree_children(tree.get()), tree->children_len);
  return {children.rbegin(), children.rend()};
}

std::vector<apps::Window> Windows::list() {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  const auto focus_cookie = xcb_get_input_focus(x);
  std::vector<xcb_window_t> clients = managed_windows(x);
  const auto focus = x.get(xcb_get_input_focus_reply, focus_cookie);
  const bool is_managed = !clients.empty() || has_window_manager(x);
  clients.push_back(focus ? focus->focus : 0);
  const std::vector<xcb_window_t> frames = top_levels(x, clients);
  clients.pop_back();

  const std::vector<xcb_window_t> stack = stacking_order(x);
  std::vector<xcb_get_window_attributes_cookie_t> cookies;
  std::ranges::transform(stack, std::back_inserter(cookies),
                         [&](xcb_window_t top) { return xcb_get_window_attributes(x, top); });
  std::vector<std::pair<Questions, bool>> asked;
  for (std::size_t at = 0; at < stack.size(); ++at) {
    const auto top = x.get(xcb_get_window_attributes_reply, cookies[at]);
    const auto client = static_cast<std::size_t>(std::ranges::find(frames, stack[at]) - frames.begin());
    const bool stands_alone = top && top->map_state == XCB_MAP_STATE_VIEWABLE &&
                              top->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT &&
                              (top->override_redirect != 0 || !is_managed);
    if (client < clients.size() || stands_alone) {
      asked.emplace_back(Questions(x, client < clients.size() ? clients[client] : stack[at]),
                         stack[at] == frames.back());
    }
  }

  const Owners owners(x);
  std::vector<apps::Window> windows;
  for (const auto& [questions, has_focus] : asked) {
    std::optional<apps::Window> window = questions.answers(x);
    // Toolkits park helper windows above and to the left of the screen.
    if (!window || (window->popup && (window->area.right() <= 0 || window->area.bottom() <= 0))) continue;
    window->pid = owners.of(window->id);
    window->focused = has_focus && owners.of(focus->focus) == window->pid;
    if (window->pid != ::getpid()) windows.push_back(std::move(*window));
  }
  return windows;
}

apps::WindowId Windows::at(apps::Point point) {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  const auto hit = x.get(xcb_translate_coordinates_reply,
                         xcb_translate_coordinates(x, x.root(), x.root(), static_cast<std::int16_t>(point.x),
                                                   static_cast<std::int16_t>(point.y)));
  if (!hit || !is_on_a_monitor(x, point)) return 0;
  const std::vector<xcb_window_t> clients = managed_windows(x);
  const std::vector<xcb_window_t> frames = top_levels(x, clients);
  const auto frame = std::ranges::find(frames, hit->child);
  return frame == frames.end() ? hit->child : clients[static_cast<std::size_t>(frame - frames.begin())];
}

void Windows::activate(apps::WindowId window) {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  if (has_window_manager(x)) {
    tell_window_manager(x, window, "_NET_ACTIVE_WINDOW", {kFromPager});
  } else {
    const std::uint32_t above = XCB_STACK_MODE_ABOVE;
    xcb_configure_window(x, window, XCB_CONFIG_WINDOW_STACK_MODE, &above);
    xcb_set_input_focus(x, XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
  }
  x.round_trip();
}

// With static gravity, the place is that of the window itself, whatever frame it has.
void Windows::move(apps::WindowId window, apps::Point by) {
  const auto connection = display_.connection();
  const Connection& x = *connection;
  const auto origin =
      x.get(xcb_translate_coordinates_reply, xcb_translate_coordinates(x, window, x.root(), 0, 0));
  if (!origin) return;
  const std::array place{static_cast<std::uint32_t>(origin->dst_x + by.x),
                         static_cast<std::uint32_t>(origin->dst_y + by.y)};
  if (has_window_manager(x)) {
    constexpr std::uint32_t kXAndY = 3U << 8U;
    tell_window_manager(x, window, "_NET_MOVERESIZE_WINDOW",
                        {XCB_GRAVITY_STATIC | kXAndY | kFromPager << 12U, place[0], place[1]});
  } else {
    xcb_configure_window(x, window, XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y, place.data());
  }
  x.round_trip();
}

// Straight to the app: a window manager would kill one that does not know the message.
void Windows::close(apps::WindowId window) {
  const auto x = display_.connection();
  send_to(*x, window, 0, window, x->atom("WM_PROTOCOLS"), {x->atom("WM_DELETE_WINDOW")});
  x->round_trip();
}

bool Windows::sync(apps::WindowId window) {
  return catches_up(*display_.connection(), window);
}

// An app answers a ping in its turn, after the events that came before it.
bool catches_up(const Connection& shared, xcb_window_t window) {
  const xcb_atom_t ping = shared.atom("_NET_WM_PING");
  if (!shared.property(shared.ask_property(window, "WM_PROTOCOLS")).has(ping)) {
    std::this_thread::sleep_for(50ms);
    return true;
  }
  const Connection x;
  const std::uint32_t serial = x.hidden_window();
  // GTK answers to the one mask, and Qt to the other.
  x.listen(x.root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_STRUCTURE_NOTIFY);
  x.listen(window, XCB_EVENT_MASK_STRUCTURE_NOTIFY);
  send_to(x, window, 0, window, shared.atom("WM_PROTOCOLS"), {ping, serial, window});
  return x.wait_for(1500ms, [&](const xcb_generic_event_t& event) {
    const auto& message = reinterpret_cast<const xcb_client_message_event_t&>(event);
    const bool closed =
        type_of(event) == 0 || (type_of(event) == XCB_DESTROY_NOTIFY &&
                                reinterpret_cast<const xcb_destroy_notify_event_t&>(event).window == window);
    return closed || (type_of(event) == XCB_CLIENT_MESSAGE && message.data.data32[0] == ping &&
                      message.data.data32[1] == serial);
  });
}

}  // namespace deskgate::platform::x11
