// One read of a tree. Every question goes out as soon as it is known to matter, and nothing waits for an
// answer that it does not need.
#pragma once

#include <deque>
#include <unordered_set>

#include "platform/linux/atspi/cache.h"
#include "platform/linux/atspi/node.h"
#include "tools/apps/accessibility.h"

namespace deskgate::platform::atspi {

class Walk {
 public:
  Walk(Link& link, const Cache& cache, apps::Reach reach) : link_(link), cache_(cache), reach_(reach) {}

  // `bounds` is the root's place.
  void read(const Object& root, const apps::Rect& bounds);
  apps::Reading finish() { return std::move(reading_); }
  std::size_t size() const { return seen_.size(); }

  // For the parts of a read that have a file of their own.
  Link& link() const { return link_; }
  apps::Reach reach() const { return reach_; }
  const apps::Rect& bounds() const { return bounds_; }
  Node& add(Node& parent);
  // Reads `object` into a node from `add`.
  void visit(Node& node, Object object);
  void pass_over(std::size_t count);
  void read_children(Node& node);

 private:
  void on_states(Node& node);
  bool is_worth_reading(Node& node);
  void on_facts(Node& node);
  bool may_be_popover(const Node& node) const;
  void on_layer(Node& node);
  bool may_only_claim_to_show(const Node& node) const;
  void check_place(Node& node);
  void on_showing(Node& node, bool showing, bool is_in_reach);
  void read_content(Node& node);
  void adopt(Node& node, std::vector<Object> children);
  void seek_view(Node& node, int first, int last);
  void read_some_children(Node& node, int first, int count);

  Link& link_;
  const Cache& cache_;
  const apps::Reach reach_;
  apps::Rect bounds_;
  std::deque<Node> nodes_;
  std::unordered_set<std::string> seen_;
  apps::Reading reading_;
};

// A node's text, number or choice.
void read_values(Walk& walk, Node& node);

// Never more than the field displays.
void read_whole_text(Link& link, const Object& field, bool is_multi_line, std::string& text);
// What names a node that has no name of its own.
void read_borrowed_name(Link& link, Node& node, bool has_description = false);

// A table or list that makes its cells on demand, and may claim billions.
void read_grid(Walk& walk, Node& node);
// The ref of whatever cell is at that place in a grid.
std::string cell_ref(std::string_view grid, int row, int column);

}  // namespace deskgate::platform::atspi
