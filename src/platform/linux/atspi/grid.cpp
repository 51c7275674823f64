#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "platform/linux/atspi/walk.h"
#include "tools/apps/address.h"

namespace deskgate::platform::atspi {
namespace {

// A grid with fewer cells is read whole, and each cell says whether it shows.
constexpr std::int64_t kFewCells = 100;
constexpr int kMostCellsOffScreen = 5'000;
constexpr int kMostCellsInView = 10'000;
constexpr int kMostColumns = 64;
// No row is lower than this, in pixels.
constexpr int kLowestRow = 12;

// Lives for as long as answers are due. Cells are Points: x is the column, y the row.
class Grid : public std::enable_shared_from_this<Grid> {
 public:
  Grid(Walk& walk, Node& node) : walk_(walk), link_(walk.link()), node_(node) {}

  // GTK 3's list boxes make their rows on demand too, but are no tables.
  void start() {
    link_.send(node_.object, kGetInterfaces, [self = shared_from_this()](Message& reply) {
      lists(reply, kTable) ? self->measure() : self->walk_.read_children(self->node_);
    });
  }

 private:
  void measure() {
    link_.get(node_.object, {kTable, "NRows"},
              step([this](Message& reply) { rows_ = std::max(0, reply.integer()); }));
    link_.get(node_.object, {kTable, "NColumns"},
              step([this](Message& reply) { columns_ = std::max(0, reply.integer()); }));
    link_.send(node_.object, kGetExtents, step([this](Message& reply) { place_ = reply.rect(); }),
               link_.coordinates());
    next_ = &Grid::find_view;
  }

  // When the last handler of a stage has run, the next stage begins.
  Bus::Handler step(Bus::Handler handler) {
    ++unanswered_;
    return [self = shared_from_this(), handler = std::move(handler)](Message& reply) {
      handler(reply);
      if (--self->unanswered_ == 0) (self.get()->*self->next_)();
    };
  }

  void find_view() {
    if (columns_ == 0) return;
    node_.is_sheet = node_.parent != nullptr && node_.parent->role == RoleId::document_spreadsheet;
    if (std::int64_t{rows_} * columns_ <= kFewCells || place_.empty()) return read_cells();
    // Headers, scroll bars and frames lie along the edges, and answer for no cell.
    const apps::Rect seen =
        (place_ & walk_.bounds()).empty() || !node_.is_sheet ? place_ : place_ & walk_.bounds();
    for (const int inset : {1, 20, 40, 70}) {
      probe({seen.x + std::min(inset, seen.width / 2), seen.y + inset});
      probe({seen.right() - 1 - inset, seen.bottom() - 1 - inset});
      probe({seen.x + seen.width / 4, seen.bottom() - 1 - inset});
    }
    next_ = &Grid::read_cells;
  }

  void probe(apps::Point point) {
    const auto on_cell = [this](apps::Point cell) {
      hits_ = hits_.empty() ? apps::Rect{cell.x, cell.y, 1, 1} : hits_ | apps::Rect{cell.x, cell.y, 1, 1};
    };
    link_.send(node_.object, kGetAccessibleAtPoint,
               step([this, on_cell](Message& reply) { locate(reply.object(), on_cell); }), point.x, point.y,
               link_.coordinates());
  }

  // A sheet has more cells than an index can count, but each is named by its address.
  void locate(const Object& cell, const std::function<void(apps::Point)>& found) {
    if (cell.null() || cell.path == node_.object.path) return;
    if (node_.is_sheet) {
      return link_.get(cell, kName, step([found](Message& reply) {
                         const std::string_view name = reply.text();
                         if (const auto address = apps::parse_address(name.substr(name.rfind(' ') + 1)))
                           found(*address);
                       }));
    }
    link_.send(cell, kGetIndexInParent, step([this, found](Message& index) {
                 link_.send(node_.object, {kTable, "GetRowAtIndex", "i"}, step([found](Message& reply) {
                              if (const int row = reply.integer(); reply.ok() && row >= 0) found({0, row});
                            }),
                            index.integer());
               }));
  }

  // The rows in view, with some to spare where the probes missed the edge.
  std::pair<int, int> row_range(int columns) const {
    if (std::int64_t{rows_} * columns_ <= kFewCells) return {0, rows_};
    const bool is_whole = walk_.reach() == apps::Reach::everything;
    const int count = is_whole           ? kMostCellsOffScreen / columns
                      : hits_.height > 4 ? hits_.height + 6
                                         : place_.height / kLowestRow + 3;
    const int first =
        std::clamp(hits_.y - (is_whole ? count / 4 : 3), 0, std::max(0, rows_ - (is_whole ? count : 0)));
    return {first, first + std::min({count, kMostCellsInView / columns, rows_ - first})};
  }

  void read_cells() {
    if (node_.is_sheet) return read_sheet();
    const int columns = std::min(columns_, kMostColumns);
    const auto [first, end] = row_range(columns);
    walk_.pass_over(static_cast<std::size_t>(rows_ - (end - first)) +
                    static_cast<std::size_t>(columns_ - columns));
    const auto fill = [&](Node& slot) {
      return [&walk = walk_, &slot](Message& reply) { walk.visit(slot, reply.object()); };
    };
    // Qt's lists have no header to ask for.
    for (int column = 0; column < columns && role_of(node_.role).name != "list"; ++column) {
      link_.send(node_.object, {kTable, "GetColumnHeader", "i"}, fill(walk_.add(node_)), column);
    }
    for (int row = first; row < end; ++row) {
      Node& holder = columns > 1 ? add_row(row) : node_;
      for (int column = 0; column < columns; ++column) {
        Node& cell = walk_.add(holder);
        // Qt makes its cells anew whenever the view changes.
        if (link_.toolkit() == Toolkit::qt) cell.ref = ref_at(row, column);
        link_.send(node_.object, kGetAccessibleAt, fill(cell), row, column);
      }
    }
  }

  std::string ref_at(int row, int column) const {
    return cell_ref(node_.object.owner + node_.object.path, row, column);
  }

  Node& add_row(int row) {
    Node& node = walk_.add(node_);
    node.ref = ref_at(row, 0) + " row";
    node.role = RoleId::table_row;
    node.states.set(State::enabled, true);
    node.is_read = true;
    return node;
  }

  // Only the text of each cell is asked for, and an empty cell is left out .
  void read_sheet() {
    if (hits_.empty()) return;
    hits_.height = std::min(hits_.height, kMostCellsInView / std::min(hits_.width, kMostCellsInView));
    node_.text = fmt::format("{}:{} in view", apps::address_of(hits_.y, hits_.x),
                             apps::address_of(hits_.bottom() - 1, hits_.right() - 1));
    for (int row = hits_.y; row < hits_.bottom(); ++row) {
      for (int column = hits_.x; column < hits_.right(); ++column) read_sheet_cell({column, row});
    }
  }

  void read_sheet_cell(apps::Point at) {
    Node& cell = walk_.add(node_);
    const auto on_text = [self = shared_from_this(), &cell, at](Message& reply) {
      cell.text = reply.text();
      if (cell.text.empty()) return;
      cell.ref = self->ref_at(at.y, at.x);
      cell.name = apps::address_of(at.y, at.x);
      cell.role = RoleId::table_cell;
      cell.states.set(State::enabled, true);
      cell.is_read = true;
    };
    link_.send(
        node_.object, kGetAccessibleAt,
        [&link = link_, on_text](Message& reply) { link.send(reply.object(), kGetText, on_text, 0, -1); },
        at.y, at.x);
  }

  Walk& walk_;
  Link& link_;
  Node& node_;
  int unanswered_ = 0;
  void (Grid::*next_)() = nullptr;
  int rows_ = 0;
  int columns_ = 0;
  apps::Rect place_;
  apps::Rect hits_;
};

}  // namespace

void read_grid(Walk& walk, Node& node) {
  std::make_shared<Grid>(walk, node)->start();
}

std::string cell_ref(std::string_view grid, int row, int column) {
  return fmt::format("{}#{}", grid, apps::address_of(row, column));
}

}  // namespace deskgate::platform::atspi
