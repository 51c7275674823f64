#include "platform/linux/atspi/walk.h"

#include <algorithm>
#include <memory>

namespace deskgate::platform::atspi {
namespace {

using apps::Family;
using apps::Reach;

constexpr int kDeepest = 200;
// Past the first, only what is on screen is read. Past the second, nothing.
constexpr std::size_t kMostOffScreen = 50'000;
constexpr std::size_t kMostNodes = 100'000;
// Of more children than this, only a run is read.
constexpr int kMostChildren = 3'000;
constexpr int kMostChildrenOffScreen = 10'000;
constexpr int kRunInView = 500;
// Pages put their popovers and dialogs last.
constexpr int kLastChildren = 20;
constexpr std::size_t kLastChildrenPeekedAt = 3;
constexpr int kPeekLevels = 4;

// Whose children are only the parts that it is drawn from.
bool is_leaf(const Node& node) {
  const Family family = node.family();
  if (family == Family::ornament || family == Family::terminal || family == Family::password ||
      family == Family::progress)
    return true;
  // In GTK 4, a popover is a child of whatever opens it.
  if (node.toolkit == Toolkit::gtk4) return false;
  if (node.toolkit == Toolkit::qt) return family == Family::field || family == Family::number;
  return node.toolkit == Toolkit::chromium &&
         (family == Family::number || (family == Family::field && !node.has(State::multi_line)));
}

// Where another process's tree plugs in. It has no states.
bool is_socket(const Node& node) {
  return node.toolkit == Toolkit::gtk3 && node.role == RoleId::filler && !node.has(State::visible) &&
         !node.has(State::sensitive);
}

// It spares asking each item whether it shows.
bool is_closed_menu(const Node& node) {
  return node.toolkit == Toolkit::gtk3 && node.role == RoleId::menu && node.parent != nullptr &&
         node.parent->role == RoleId::menu_bar && !node.has(State::selected);
}

}  // namespace

void Walk::read(const Object& root, const apps::Rect& bounds) {
  bounds_ = bounds;
  Node& node = nodes_.emplace_back();
  visit(node, root);
  link_.run();
  if (std::optional<apps::Element> element = to_element(node)) reading_.roots.push_back(std::move(*element));
}

Node& Walk::add(Node& parent) {
  const Family family = parent.family();
  Node& node =
      nodes_.emplace_back(Node{.toolkit = parent.toolkit,
                               .parent = &parent,
                               .depth = parent.depth + 1,
                               .showing = parent.showing,
                               .in_page = parent.in_page || parent.role == RoleId::document_web,
                               .in_row = family == Family::item || (parent.in_row && family != Family::list),
                               .in_menu = parent.in_menu || family == Family::menu ||
                                          family == Family::menu_item || family == Family::combo,
                               .clip = parent.clip});
  parent.children.push_back(&node);
  return node;
}

void Walk::pass_over(std::size_t count) {
  (reach_ == Reach::on_screen ? reading_.off_screen : reading_.over_limit) += count;
}

void Walk::visit(Node& node, Object object) {
  if (object.null() || !link_.may_follow(object.owner) || !seen_.insert(object.owner + object.path).second)
    return;
  node.toolkit = link_.toolkit_of(object);
  node.object = std::move(object);
  if (node.depth > kDeepest || seen_.size() > kMostNodes) {
    ++reading_.over_limit;
  } else if (const Cache::Item* item = cache_.find(node.object)) {
    std::tie(node.role, node.states, node.name, node.child_count) =
        std::tie(item->role, item->states, item->name, item->child_count);
    if (is_worth_reading(node)) on_facts(node);
  } else {
    // Most of a page is off screen, and its state says so. Elsewhere a round trip costs more than a call.
    if (!node.in_page)
      link_.send(node.object, kGetRole, [&](Message& reply) { node.role = RoleId{reply.natural()}; });
    link_.send(node.object, kGetState, [&](Message& reply) {
      node.states = {reply.bits()};
      if (reply.ok()) on_states(node);
    });
  }
}

void Walk::on_states(Node& node) {
  if (!is_worth_reading(node)) return;
  if (node.in_page)
    link_.send(node.object, kGetRole, [&](Message& reply) { node.role = RoleId{reply.natural()}; });
  link_.get(node.object, kName, [&](Message& reply) { node.name = reply.text(); });
  link_.get(node.object, kChildCount, [&](Message& reply) {
    node.child_count = reply.integer();
    on_facts(node);
  });
}

bool Walk::is_worth_reading(Node& node) {
  if (node.parent == nullptr) return true;
  if (node.has(State::defunct) || node.family() == Family::ornament) return false;
  // Firefox says that a closed drop-down's list is showing. GTK 4 says it of nothing, and lists only what is.
  const bool is_shut_in = is_browser(node.toolkit) && node.parent->family() == Family::combo &&
                          !node.parent->has(State::expanded) && !node.has(State::editable);
  // A popover is in view wherever on the page its parent is.
  node.showing |= node.in_page && !node.in_menu;
  // GTK 3 takes a viewport that has scrolled far to have scrolled itself out of view.
  const bool is_viewport =
      node.toolkit == Toolkit::gtk3 && node.role == RoleId::viewport && node.has(State::visible);
  // Nor do the objects between WebKit's page and its host's widget say that they show.
  const bool is_joint = is_socket(node) || (node.toolkit == Toolkit::webkit && !node.in_page);
  node.showing &=
      (node.toolkit == Toolkit::gtk4 || is_viewport || is_joint || node.has(State::showing)) && !is_shut_in;
  if (node.showing) return true;

  const bool is_cell = node.parent->has(State::manages_descendants) || !node.parent->ref.empty();
  const bool is_other_tab =
      node.toolkit == Toolkit::gecko && !node.in_page && node.role == RoleId::scroll_pane;
  const bool exists = (node.has(State::visible) || is_cell || node.in_menu) && !is_other_tab;
  // A row is read whole, since its text is what tells it from the next row to be shown in its place.
  if (exists && (reach_ == Reach::everything ? seen_.size() <= kMostOffScreen : node.in_row && !node.in_menu))
    return true;
  if (exists && !node.in_menu && node.parent->showing && (node.in_page || !is_browser(node.toolkit)))
    pass_over(1);
  return exists && node.peek > 0;
}

void Walk::on_facts(Node& node) {
  constexpr std::uint32_t kPopupLayer = 5;
  if (node.family() == Family::ornament) return;
  if (!may_be_popover(node)) return on_layer(node);
  link_.send(node.object, {kComponent, "GetLayer"}, [&](Message& reply) {
    node.floats = reply.natural() == kPopupLayer;
    on_layer(node);
  });
}

// Up to 4.8, GTK names a popover after its class.
bool Walk::may_be_popover(const Node& node) const {
  return node.toolkit == Toolkit::gtk4 && link_.minor_version() > 8 && node.child_count == 1 &&
         node.parent != nullptr && node.parent->child_count > 1 &&
         (node.family() == Family::wrapper || node.family() == Family::list);
}

void Walk::on_layer(Node& node) {
  if (is_popup(node)) node.clip.reset();
  if (node.showing && may_only_claim_to_show(node)) return check_place(node);
  read_content(node);
}

bool Walk::may_only_claim_to_show(const Node& node) const {
  // Qt's hidden lists, and the second menu bar of LibreOffice.
  if (node.toolkit != Toolkit::gtk4)
    return node.role == RoleId::menu_bar || is_socket(node) ||
           (node.toolkit == Toolkit::qt && node.has(State::manages_descendants));
  // GTK 4 lists the pages that lie behind and the rows that have scrolled away. The parts of a row go with
  // it.
  if (node.parent == nullptr || (node.in_row && !is_popup(node))) return false;
  const Cache::Item* item = cache_.find(node.object);
  const bool may_be_page = item == nullptr || item->parent != node.parent->object.path;
  const bool has_rivals = node.parent->child_count > 1 && node.parent->family() == Family::wrapper &&
                          node.family() == Family::wrapper;
  return node.clip || node.role == RoleId::scroll_pane || may_be_page || has_rivals;
}

void Walk::check_place(Node& node) {
  const auto on_place = [&](Message& reply) {
    // In GTK 4.10 and 4.12 a stack's page has no place, and holds its content only while that shows.
    if (!reply.ok() && node.toolkit == Toolkit::gtk4) return read_content(node);
    const apps::Rect place = reply.rect();
    const apps::Rect seen = node.clip ? place & *node.clip : place;
    if (node.toolkit != Toolkit::gtk4 || place.empty())
      return on_showing(node, !seen.empty(),
                        node.family() == Family::item || (node.in_menu && node.toolkit == Toolkit::qt));
    if (node.role == RoleId::scroll_pane) node.clip = seen;
    if (seen.empty()) return on_showing(node, false, true);
    // What is hidden keeps the place that it last had, but holds no point. From 4.14 on, that answer is
    // wrong, and what is hidden is not listed.
    if (link_.minor_version() >= 14) return read_content(node);
    const auto on_hit = [&](Message& hit) { on_showing(node, hit.flag(), node.family() == Family::item); };
    link_.send(node.object, {kComponent, "Contains", "iiu"}, on_hit, place.centre().x, place.centre().y,
               link_.coordinates());
  };
  link_.send(node.object, kGetExtents, on_place, link_.coordinates());
}

// `is_in_reach` if scrolling, or opening a menu, would show it.
void Walk::on_showing(Node& node, bool showing, bool is_in_reach) {
  node.showing = showing;
  if (showing || (is_in_reach && reach_ == Reach::everything)) return read_content(node);
  if (is_in_reach && !node.in_menu) pass_over(1);
}

void Walk::read_content(Node& node) {
  node.is_read = true;
  const Cache::Item* item = cache_.find(node.object);
  if (item != nullptr && goes_by_description(node)) node.description = item->description;
  read_borrowed_name(link_, node, item != nullptr);
  read_values(*this, node);
  if (is_leaf(node) || (reach_ == Reach::on_screen && is_closed_menu(node))) return;
  if (node.has(State::manages_descendants) && node.family() == Family::list && !node.in_page &&
      node.toolkit != Toolkit::chromium)
    return read_grid(*this, node);
  read_children(node);
}

void Walk::read_children(Node& node) {
  const Cache::Item* item = cache_.find(node.object);
  if (auto children = item != nullptr ? cache_.children(*item) : std::nullopt)
    return adopt(node, std::move(*children));
  if (node.child_count < 0) {
    return link_.get(node.object, kChildCount, [&](Message& reply) {
      node.child_count = std::max(0, reply.integer());
      read_children(node);
    });
  }
  if (node.child_count > kMostChildren && !node.showing && reach_ == Reach::on_screen) return;
  if (node.child_count > (reach_ == Reach::everything ? kMostChildrenOffScreen : kMostChildren))
    return seek_view(node, 0, node.child_count);
  // A socket leaves its plug out of the list of its children.
  if (node.child_count == 1 && is_socket(node)) return read_some_children(node, 0, 1);
  if (node.child_count > 0)
    link_.send(node.object, kGetChildren, [&](Message& reply) { adopt(node, reply.objects()); });
}

void Walk::adopt(Node& node, std::vector<Object> children) {
  const bool only_peeks = !node.showing && node.peek > 0 && !node.in_row && reach_ == Reach::on_screen;
  for (std::size_t at = 0; at < children.size(); ++at) {
    Node& child = add(node);
    const bool is_last = at + kLastChildrenPeekedAt >= children.size();
    if (is_last && child.in_page && !child.in_menu) child.peek = node.showing ? kPeekLevels : node.peek - 1;
    if (is_last || !only_peeks) visit(child, std::move(children[at]));
  }
}

// Finds the first child in view by sampling their places: a few rounds, however many children there are.
void Walk::seek_view(Node& node, int first, int last) {
  constexpr int kSamples = 16;
  if (last - first <= kSamples) {
    const int run = reach_ == Reach::everything ? kMostChildrenOffScreen : kRunInView;
    return read_some_children(node, std::max(0, first - run / 10), run);
  }
  struct Round {
    int unanswered = kSamples;
    int last_above;
  };
  const auto round = std::make_shared<Round>(Round{.last_above = first});
  const int step = (last - first) / kSamples;
  for (int sample = 0; sample < kSamples; ++sample) {
    const int index = first + sample * step;
    const auto on_place = [=, this, &node](Message& reply) {
      if (const apps::Rect place = reply.rect(); !place.empty() && place.bottom() <= bounds_.y)
        round->last_above = std::max(round->last_above, index);
      if (--round->unanswered > 0) return;
      const bool is_last = round->last_above == first + (kSamples - 1) * step;
      seek_view(node, round->last_above, is_last ? last : round->last_above + step);
    };
    link_.send(
        node.object, kGetChildAtIndex,
        [=, this](Message& reply) { link_.send(reply.object(), kGetExtents, on_place, link_.coordinates()); },
        index);
  }
}

void Walk::read_some_children(Node& node, int first, int count) {
  const int end = first + std::min(count, node.child_count - first);
  const int tail = std::max(end, node.child_count - kLastChildren);
  pass_over(static_cast<std::size_t>(first) + static_cast<std::size_t>(tail - end));
  for (const auto& [from, to] : {std::pair(first, end), std::pair(tail, node.child_count)}) {
    for (int index = from; index < to; ++index) {
      link_.send(
          node.object, kGetChildAtIndex,
          [this, &child = add(node)](Message& reply) { visit(child, reply.object()); }, index);
    }
  }
}

}  // namespace deskgate::platform::atspi
