// Reading a tree. What changes it is in tree_actions.cpp.
#include "platform/linux/atspi/tree.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <cstring>

#include "base/failure.h"
#include "base/utf8.h"
#include "platform/linux/atspi/walk.h"
#include "tools/apps/address.h"

namespace deskgate::platform::atspi {
namespace {

using std::chrono::steady_clock;

constexpr int kMostFrames = 500;
// A page lives in another process, and its changes reach the tree in batches.
constexpr Duration kPaceOfPages = 50ms;

std::vector<Object> top_levels(Link& link) {
  const int count = link.get(link.root(), kChildCount).integer();
  return count > 0 && count <= kMostFrames ? link.call(link.root(), kGetChildren).objects()
                                           : std::vector<Object>();
}

// Qt's context menus and cell editors have no place in its tree.
std::vector<Object> strays(Link& link) {
  std::vector<Object> objects;
  for (const std::string& path : std::exchange(link.announced(), {})) {
    const Object object{link.root().owner, path};
    link.send(object, kGetRole, [&, object](Message& reply) {
      const RoleId role{reply.natural()};
      if (role != RoleId::popup_menu && role != RoleId::text) return;
      link.send(object, kGetState, [&, object, role](Message& bits) {
        const States states{bits.bits()};
        if (!states.has(State::showing)) return;
        link.announced().insert(object.path);
        if (role == RoleId::popup_menu || states.has(State::focused)) objects.push_back(object);
      });
    });
  }
  link.run();
  return objects;
}

bool is_up(const States& frame) {
  return frame.has(State::visible) || frame.has(State::showing);
}

// Whether that is what a field shows in place of a text that it hides.
bool is_mask(const std::string& text) {
  const std::u32string points = utf8::decode(text);
  return !points.empty() && std::u32string_view(U"●•✱✦*").find(points.front()) != std::u32string_view::npos &&
         points.find_first_not_of(points.front()) == std::u32string::npos;
}

int count_graphemes(const std::string& text) {
  const std::unique_ptr<GRegex, void (*)(GRegex*)> grapheme(g_regex_new("\\X", {}, {}, nullptr),
                                                            g_regex_unref);
  const std::unique_ptr<char, void (*)(void*)> stars(
      g_regex_replace_literal(grapheme.get(), text.data(), std::ssize(text), 0, "*", {}, nullptr), g_free);
  return stars ? static_cast<int>(std::strlen(stars.get())) : 0;
}

apps::Rect extents_of(Link& link, const apps::Element& element) {
  return link.call(object_of(link, element), kGetExtents, link.coordinates()).rect();
}

// Some parts of a window have coordinates of their own: Chromium's pages are in the screen's pixels, not in
// logical ones, and LibreOffice's pane leaves the menu bar out of account. Each fills what holds it.
apps::Rect in_window_units(Link& link, const apps::Element& element, const apps::Rect& place) {
  const apps::Element* guest = nullptr;
  for (const apps::Element* above = &element; above->parent != nullptr; above = above->parent) {
    if (link.toolkit() == Toolkit::chromium ? above->is(apps::Family::document)
                                            : above->role.name == role_of(RoleId::root_pane).name)
      guest = above;
  }
  if (guest == nullptr || place.empty()) return place;
  const apps::Rect inner = extents_of(link, *guest);
  const apps::Rect outer = extents_of(link, *guest->parent);
  if (outer.empty() || inner.width < outer.width || inner.height < outer.height) return place;
  const auto scaled = [&](int pixels) {
    return static_cast<int>(std::int64_t{pixels} * outer.width / inner.width);
  };
  return {outer.x + scaled(place.x - inner.x), outer.y + scaled(place.y - inner.y),
          std::max(1, scaled(place.width)), std::max(1, scaled(place.height))};
}

// Chromium builds no tree until it is asked what only a screen reader would ask.
void wake(Link& link) {
  std::vector<Object> objects = top_levels(link);
  objects.push_back(link.root());
  for (const Object& object : objects) {
    for (const Method& method : {kGetAttributes, kGetRelationSet}) link.send(object, method, [](Message&) {});
  }
  link.run();
}

}  // namespace

// Calls that queued behind one that gave up do not each wait for the frozen app in turn.
Tree::Turn::Turn(Tree& tree) : tree_(tree), lock_(tree.mutex_, std::defer_lock) {
  const Time arrival = steady_clock::now();
  lock_.lock();
  if (tree.failed_ > arrival)
    fail(Code::unresponsive, "The app is not answering. Wait a little, then try again.");
  // A bus may drop a listener that has left too many signals unread.
  if (tree.link_ && tree.link_->is_open()) return;
  try {
    tree.link_.emplace(tree.bus_address_, tree.owner_, tree.pid_);
  } catch (const Failure&) {
    tree.failed_ = steady_clock::now();
    throw;
  }
  if (is_browser(tree.link_->toolkit())) tree.pace_ = kPaceOfPages;
}

Tree::Turn::~Turn() {
  if (std::uncaught_exceptions() > 0) tree_.failed_ = steady_clock::now();
}

Object object_of(Link& link, const apps::Element& element) {
  const std::string& ref = element.ref;
  const std::size_t path = ref.find('/');
  const std::size_t part = ref.find('#');
  Object object{ref.substr(0, path), ref.substr(path, part - path)};
  const auto cell = part == std::string::npos
                        ? std::nullopt
                        : apps::parse_address(ref.substr(part + 1, ref.find(' ') - part - 1));
  return cell ? link.call(object, kGetAccessibleAt, cell->y, cell->x).object() : object;
}

int length_in(Toolkit toolkit, const std::string& text) {
  const std::u32string points = utf8::decode(text);
  const bool counts_utf16 = toolkit == Toolkit::qt || is_browser(toolkit);
  return static_cast<int>(std::ssize(points) + std::ranges::count_if(points, [&](char32_t point) {
                            return counts_utf16 && point > 0xFFFF;
                          }));
}

bool implements(Link& link, const Object& object, std::string_view interface) {
  Message reply = link.call(object, kGetInterfaces);
  return lists(reply, interface);
}

std::vector<apps::Frame> Tree::frames() {
  const Turn link(*this);
  if (link->toolkit() == Toolkit::chromium) wake(*link);
  const std::vector<Object> objects = top_levels(*link);
  std::vector<apps::Frame> frames(objects.size());
  for (std::size_t at = 0; at < objects.size(); ++at) {
    const Object& object = objects[at];
    apps::Frame& frame = frames[at];
    if (object.null() || !link->may_follow(object.owner)) continue;
    link->send(object, kGetState, [&](Message& reply) {
      const States states{reply.bits()};
      if (!is_up(states)) return;
      frame = {.ref = object.owner + object.path,
               .modal = states.has(State::modal),
               .active = states.has(State::active)};
      link->get(object, kName, [&](Message& name) { frame.title = name.text(); });
      link->send(
          object, kGetExtents, [&](Message& extents) { frame.bounds = extents.rect(); }, link->coordinates());
      link->send(object, kGetRole, [&](Message& role) {
        frame.popup = role_of(RoleId{role.natural()}).family == apps::Family::menu;
      });
    });
  }
  link->run();
  std::erase_if(frames, [](const apps::Frame& frame) { return frame.ref.empty(); });
  return frames;
}

// One call for everything costs the app about a fifth as much an object as asking for each. So it pays unless
// most objects are out of sight, as in closed menus, or in a browser, where a page can grow a thousandfold.
bool Tree::is_worth_fetching_all(const Link& link, apps::Reach reach) const {
  if (link.toolkit() == Toolkit::qt || is_browser(link.toolkit())) return false;
  return reach == apps::Reach::everything || objects_ <= 4 * objects_in_view_;
}

apps::Reading Tree::read(const std::vector<apps::Frame>& roots, apps::Reach reach) {
  const Turn link(*this);
  Cache cache;
  if (is_worth_fetching_all(*link, reach)) {
    cache.fetch(*link);
    objects_ = cache.size();
  }
  Walk walk(*link, cache, reach);
  for (const apps::Frame& root : roots) walk.read(object_of(*link, {.ref = root.ref}), root.bounds);
  for (const Object& stray : strays(*link)) walk.read(stray, roots.front().bounds);
  if (link->has_guests()) pace_ = kPaceOfPages;
  if (reach == apps::Reach::on_screen) objects_in_view_ = walk.size();
  return walk.finish();
}

// A Qt menu that opened before anyone listened was never announced. But Qt numbers its objects in a row.
bool Tree::search_for_popups() {
  constexpr std::uint32_t kFirstId = 1U << 31U;
  constexpr std::uint32_t kRun = 500;
  constexpr std::uint32_t kMostIds = 20'000;
  const Turn link(*this);
  if (link->toolkit() != Toolkit::qt || std::exchange(has_searched_for_popups_, true)) return false;
  bool is_in_use = true;
  for (std::uint32_t first = kFirstId; std::exchange(is_in_use, false) && first < kFirstId + kMostIds;
       first += kRun) {
    for (std::uint32_t id = first; id < first + kRun; ++id) {
      const Object object{owner_, fmt::format("/org/a11y/atspi/accessible/{}", id)};
      link->send(object, kGetRole, [&, object](Message& reply) {
        is_in_use |= reply.ok();
        if (RoleId{reply.natural()} == RoleId::popup_menu) link->announced().insert(object.path);
      });
    }
    link->run();
  }
  return true;
}

bool Tree::is_unchanged(const apps::Element& field, const std::vector<std::string>& frames) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  Node node{.object = object, .toolkit = link->toolkit_of(object), .is_read = true};
  // Elsewhere it takes what lies around an element to tell whether it shows.
  if (node.toolkit != Toolkit::gtk3 && node.toolkit != Toolkit::qt) return false;
  link->send(node.object, kGetRole, [&](Message& reply) { node.role = RoleId{reply.natural()}; });
  link->send(node.object, kGetState, [&](Message& reply) { node.states = {reply.bits()}; });
  link->get(node.object, kName, [&](Message& reply) {
    node.name = reply.text();
    read_borrowed_name(*link, node);
  });
  bool has_same_frames = true;
  const auto expect = [&](const Object& frame, bool up) {
    link->send(frame, kGetState, [&, up](Message& reply) { has_same_frames &= is_up({reply.bits()}) == up; });
  };
  for (const std::string& frame : frames) expect(object_of(*link, {.ref = frame}), true);
  link->send(link->root(), kGetChildren, [&](Message& reply) {
    for (const Object& frame : reply.objects()) {
      if (std::ranges::count(frames, frame.owner + frame.path) == 0) expect(frame, false);
    }
  });
  link->run();
  node.showing = node.has(State::showing);
  const auto facts = [](const apps::Element& element) {
    return std::tuple(element.role.name, element.name, element.showing, element.disabled, element.editable,
                      element.multi_line, element.focused);
  };
  const std::optional<apps::Element> now = to_element(node);
  return has_same_frames && now && facts(*now) == facts(field);
}

std::optional<apps::Element> Tree::cell(const apps::Element& sheet, int row, int column) {
  const Turn link(*this);
  apps::Element cell{.ref = cell_ref(sheet.ref, row, column),
                     .role = role_of(RoleId::table_cell),
                     .name = apps::address_of(row, column)};
  const Object object = object_of(*link, cell);
  if (object.null()) return std::nullopt;
  link->send(
      object, kGetText, [&](Message& reply) { cell.value = reply.text(); }, 0, -1);
  link->send(object, kGetState, [&](Message& reply) {
    const States states{reply.bits()};
    cell.showing = states.has(State::showing);
    cell.focused = sheet.focused && states.has(State::focused);
  });
  link->run();
  return cell;
}

apps::Rect Tree::bounds(const apps::Element& element) {
  const Turn link(*this);
  // GTK 4 leaves a row that has scrolled away at the place that it last had.
  if (link->toolkit() == Toolkit::gtk4 && !element.showing && element.within(apps::Family::item) != nullptr)
    return {};
  return in_window_units(*link, element, extents_of(*link, element));
}

apps::FieldText Tree::text(const apps::Element& field) {
  const Turn link(*this);
  const Object object = object_of(*link, field);
  apps::FieldText text;
  if (field.in_sheet()) {
    // What was entered, as against what is shown. A formula comes cut at its first separator, which is
    // escaped.
    Message attributes = link->call(object, kGetAttributes);
    const std::string formula = attribute_in(attributes, "Formula");
    text.text = formula.empty() ? fmt::to_string(link->get(object, kCurrentValue).real())
                                : '=' + formula.substr(0, formula.find('\\'));
    return text;
  }
  if (field.is(apps::Family::password)) {
    const int length = std::max(0, link->get(object, kCharacterCount).integer());
    return {.text = std::string(static_cast<std::size_t>(length), '*'), .is_masked = true};
  }
  read_whole_text(*link, object, field.multi_line, text.text);
  link->run();
  if (is_browser(link->toolkit_of(object))) text.text = without_marks(std::move(text.text));
  text.is_masked = is_mask(text.text);
  if (text.is_masked) text.text.assign(utf8::length(text.text), '*');
  return text;
}

apps::FieldText Tree::text_and_selection(const apps::Element& field) {
  apps::FieldText text = this->text(field);
  const Turn link(*this);
  const Object object = object_of(*link, field);
  int length = 0;
  int caret = 0;
  int selections = 0;
  link->get(object, kCharacterCount, [&](Message& reply) { length = std::max(0, reply.integer()); });
  link->get(object, kCaretOffset, [&](Message& reply) { caret = reply.integer(); });
  link->send(object, {kText, "GetNSelections"}, [&](Message& reply) { selections = reply.integer(); });
  link->run();
  const bool in_browser = is_browser(link->toolkit_of(object));
  // A field that has never had the focus has no caret, or in Chromium has it at the start.
  const bool has_caret = caret >= 0 && caret <= length && (field.focused || !in_browser);
  text.selection_start = text.selection_end = has_caret ? caret : length;
  if (has_caret && selections > 0) {
    Message selection = link->call(object, {kText, "GetSelection", "i"}, 0);
    const int one = selection.integer();
    const int other = selection.integer();
    if (one != other)
      std::tie(text.selection_start, text.selection_end) =
          std::pair(std::min(one, other), std::max(one, other));
  }
  return text;
}

std::string Tree::masked(const apps::Element& field, const std::string& text) {
  const Turn link(*this);
  const Toolkit toolkit = link->toolkit_of(object_of(*link, field));
  std::string stars(toolkit == Toolkit::chromium ? count_graphemes(text) : length_in(toolkit, text), '*');
  return stars;
}

double Tree::maximum(const apps::Element& number) {
  const Turn link(*this);
  return link->get(object_of(*link, number), {kValue, "MaximumValue"}).real();
}

}  // namespace deskgate::platform::atspi
