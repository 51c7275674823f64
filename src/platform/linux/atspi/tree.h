#pragma once

#include <atomic>
#include <mutex>

#include "platform/linux/atspi/link.h"
#include "tools/apps/accessibility.h"

namespace deskgate::platform::atspi {

// Each app has connections and a lock of its own, so a frozen one holds up only the calls that are for it.
class Tree : public apps::Tree {
 public:
  Tree(std::string bus_address, std::string owner, apps::Pid pid)
      : bus_address_(std::move(bus_address)), owner_(std::move(owner)), pid_(pid) {}

  apps::Pid pid() const { return pid_; }

  bool has_pages() override { return Turn(*this)->has_pages(); }
  std::vector<apps::Frame> frames() override;
  apps::Reading read(const std::vector<apps::Frame>& roots, apps::Reach reach) override;
  bool search_for_popups() override;
  bool is_unchanged(const apps::Element& field, const std::vector<std::string>& frames) override;
  std::optional<apps::Element> cell(const apps::Element& sheet, int row, int column) override;
  apps::Rect bounds(const apps::Element& element) override;
  apps::FieldText text(const apps::Element& field) override;
  apps::FieldText text_and_selection(const apps::Element& field) override;
  std::string masked(const apps::Element& field, const std::string& text) override;
  double maximum(const apps::Element& number) override;
  Duration pace() const override { return pace_; }

  bool activate(const apps::Element& element) override;
  bool choose(const apps::Element& holder, const apps::Element& choice) override;
  bool focus(const apps::Element& element) override;
  bool scroll_into_view(const apps::Element& element) override;
  bool set_number(const apps::Element& element, double number) override;
  bool set_text(const apps::Element& field, const std::string& text) override;
  bool insert_text(const apps::Element& field, const apps::FieldText& before,
                   const std::string& text) override;
  void restore_selection(const apps::Element& field, const apps::FieldText& before) override;

 private:
  // The link, connected and locked.
  class Turn {
   public:
    explicit Turn(Tree& tree);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    Link* operator->() const { return &*tree_.link_; }
    Link& operator*() const { return *tree_.link_; }

   private:
    Tree& tree_;
    std::unique_lock<std::mutex> lock_;
  };

  bool is_worth_fetching_all(const Link& link, apps::Reach reach) const;

  const std::string bus_address_;
  const std::string owner_;
  const apps::Pid pid_;
  std::mutex mutex_;
  std::optional<Link> link_;
  // When a call last gave up on the app.
  Time failed_;
  std::atomic<Duration> pace_{16ms};
  // How many objects the app had in all, and how many the last read of the screen came to.
  std::size_t objects_ = 0;
  std::size_t objects_in_view_ = 0;
  bool has_searched_for_popups_ = false;
};

// The object that an element's ref names. A sheet makes its cells anew each time.
Object object_of(Link& link, const apps::Element& element);
// In the units that the toolkit counts a text's offsets in.
int length_in(Toolkit toolkit, const std::string& text);
bool implements(Link& link, const Object& object, std::string_view interface);

}  // namespace deskgate::platform::atspi
