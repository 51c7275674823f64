#include "ui/x11/cover.h"

#include <algorithm>
#include <span>
#include <vector>

namespace deskgate::ui::x11 {

Cover::Cover(xcb_window_t window, std::function<void()> on_uncovered)
    : window_(window), on_uncovered_(std::move(on_uncovered)), connection_([this] { read_changes(); }) {
  const std::uint32_t of_root = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
  const std::uint32_t of_window = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
  xcb_change_window_attributes(connection_.get(), connection_.root(), XCB_CW_EVENT_MASK, &of_root);
  xcb_change_window_attributes(connection_.get(), window_, XCB_CW_EVENT_MASK, &of_window);
  in_view_ = in_view();
  read_changes();
}

void Cover::catch_up() {
  connection_.round_trip();
  read_changes();
}

void Cover::read_changes() {
  // Looking takes round trips, during which more events may be read.
  while (own(xcb_poll_for_event(connection_.get()))) {
    while (own(xcb_poll_for_queued_event(connection_.get()))) continue;
    const QRegion before = std::exchange(in_view_, in_view());
    if (!(in_view_ - before).isEmpty()) on_uncovered_();
  }
}

xcb_window_t Cover::frame() const {
  xcb_connection_t* x = connection_.get();
  for (xcb_window_t window = window_;;) {
    const auto tree = own(xcb_query_tree_reply(x, xcb_query_tree(x, window), nullptr));
    if (!tree || tree->parent == tree->root) return window;
    window = tree->parent;
  }
}

QRegion Cover::in_view() const {
  xcb_connection_t* x = connection_.get();
  struct Question {
    xcb_get_window_attributes_cookie_t attributes;
    xcb_get_geometry_cookie_t geometry;
  };
  const auto ask = [&](xcb_window_t window) {
    return Question{xcb_get_window_attributes(x, window), xcb_get_geometry(x, window)};
  };
  const auto area = [&](const Question& question) {
    const auto attributes = own(xcb_get_window_attributes_reply(x, question.attributes, nullptr));
    const auto geometry = own(xcb_get_geometry_reply(x, question.geometry, nullptr));
    const bool shows = attributes && geometry && attributes->map_state == XCB_MAP_STATE_VIEWABLE &&
                       attributes->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT;
    return shows ? QRect(geometry->x, geometry->y, geometry->width, geometry->height) : QRect();
  };

  const xcb_window_t root = connection_.root();
  const auto origin =
      own(xcb_translate_coordinates_reply(x, xcb_translate_coordinates(x, window_, root, 0, 0), nullptr));
  const auto tree = own(xcb_query_tree_reply(x, xcb_query_tree(x, root), nullptr));
  if (!origin || !tree) return {};

  const std::span bottom_up(xcb_query_tree_children(tree.get()), tree->children_len);
  const auto ours = std::ranges::find(bottom_up, frame());
  if (ours == bottom_up.end()) return {};
  // Our own pop-ups hide nothing that the user did not just see.
  const std::uint32_t client_bits = ~xcb_get_setup(x)->resource_id_mask;
  std::vector<Question> above;
  for (const xcb_window_t other : std::span(ours + 1, bottom_up.end())) {
    if ((other & client_bits) != (window_ & client_bits)) above.push_back(ask(other));
  }

  QRegion region(QRect(QPoint(), area(ask(window_)).size()));
  for (const Question& other : above) region -= area(other).translated(-origin->dst_x, -origin->dst_y);
  return region;
}

}  // namespace deskgate::ui::x11
