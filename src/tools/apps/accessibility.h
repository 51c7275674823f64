// The port to apps' accessibility trees. Any call may throw unresponsive, or stale if the app is gone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "tools/apps/element.h"
#include "tools/apps/geometry.h"
#include "tools/apps/programs.h"

namespace deskgate::apps {

// A window or popup, as its tree tells it. A tree's coordinates have an origin and a scale of their own.
struct Frame {
  std::string ref;
  std::string title;
  Rect bounds;
  bool popup = false;
  bool modal = false;
  bool active = false;
};

enum class Reach {
  // As on_screen where there may be a terminal to keep out of a picture. Elsewhere nothing is read.
  terminals,
  on_screen,
  everything,
};

struct Reading {
  // One for each root that still exists, less what an earlier root already holds.
  std::vector<Element> roots;
  // How many elements were passed over, each with all that it holds.
  std::size_t off_screen = 0;
  std::size_t over_limit = 0;
};

struct FieldText {
  std::string text;
  // In the toolkit's own units. Equal where nothing is selected.
  int selection_start = 0;
  int selection_end = 0;
  // The field hides its text, so `text` is only stars: see Tree::masked.
  bool is_masked = false;
};

// One process's tree. A method that returns false has done nothing: the toolkit cannot do it that way.
// One that returns true has only asked, so the caller reads the outcome back.
class Tree {
 public:
  virtual ~Tree() = default;

  // Whether the app may show web pages, whose terminals run elsewhere.
  virtual bool has_pages() = 0;
  virtual std::vector<Frame> frames() = 0;
  // Always fresh. Never holds the text of a password field or a terminal.
  virtual Reading read(const std::vector<Frame>& roots, Reach reach) = 0;
  // For when a popup is on the screen and in no read. True if the next read may have it.
  virtual bool search_for_popups() = 0;
  // Whether a field is as it was read, but for its text, and the tree still has just these frames. Much
  // cheaper than a read. False where only a read can tell.
  virtual bool is_unchanged(const Element& field, const std::vector<std::string>& frames) = 0;
  virtual std::optional<Element> cell(const Element& sheet, int row, int column) = 0;
  // Empty where the element has no place.
  virtual Rect bounds(const Element& element) = 0;
  virtual FieldText text(const Element& field) = 0;
  virtual FieldText text_and_selection(const Element& field) = 0;
  // What a field that hides `text` tells of it. Toolkits differ on what one character is.
  virtual std::string masked(const Element& field, const std::string& text) = 0;
  virtual double maximum(const Element& number) = 0;
  // How long the toolkit may stand still while an action's effects are on their way.
  virtual Duration pace() const = 0;

  // Does what a click would do, once, and returns when the app has begun on it.
  virtual bool activate(const Element& element) = 0;
  virtual bool choose(const Element& holder, const Element& choice) = 0;
  virtual bool focus(const Element& element) = 0;
  virtual bool scroll_into_view(const Element& element) = 0;
  virtual bool set_number(const Element& element, double number) = 0;
  virtual bool set_text(const Element& field, const std::string& text) = 0;
  // Replaces the selection of `before`.
  virtual bool insert_text(const Element& field, const FieldText& before, const std::string& text) = 0;
  virtual void restore_selection(const Element& field, const FieldText& before) = 0;
};

class Accessibility {
 public:
  virtual ~Accessibility() = default;
  // The processes that have a tree. None where there is no accessibility service.
  virtual std::vector<Pid> processes() = 0;
  // A process can have several.
  virtual std::vector<std::shared_ptr<Tree>> trees(Pid pid) = 0;
};

}  // namespace deskgate::apps
