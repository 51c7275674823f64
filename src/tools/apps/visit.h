// One call's dealings with one app: looking, waiting, and keeping track of what has been done.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gate/plan.h"
#include "tools/apps/hands.h"
#include "tools/apps/scene.h"

namespace deskgate::apps {

// An element together with the scene that it was seen in.
struct Found {
  std::shared_ptr<Scene> scene;
  const Line* line = nullptr;

  explicit operator bool() const { return line != nullptr; }
  const Element& element() const { return *line->element; }
  Tree& tree() const { return *scene->tree; }
};

class Visit {
 public:
  Visit(const Desktop& desktop, Seat& seat, App app, const gate::Permit& permit);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  const Desktop& desktop() const { return desktop_; }
  const App& app() const { return app_; }
  Hands& hands();

  Memory& memory() const { return memory_; }
  template <class Use>
  auto remember(Use use) const {
    const std::scoped_lock lock(memory_.mutex);
    return use(memory_);
  }

  // The app's windows, from the top down.
  std::vector<Window> windows() const;
  // Makes `window` the one that later looks and actions are in. Throws stale if it is not one of `windows`.
  void work_in(WindowId window, const std::vector<Window>& windows);
  Window working_window(const std::vector<Window>& windows) const;

  std::shared_ptr<Scene> look(Reach reach = Reach::on_screen) { return look(reach, windows()); }
  // With the app's windows, where they have just been listed.
  std::shared_ptr<Scene> look(Reach reach, std::vector<Window> windows);
  // The last look, if fields have been written since and nothing else has been done. Else null.
  std::shared_ptr<Scene> look_before_writes() const;
  // The same element in a fresh look, whatever has become of it. Empty if it is gone.
  Found look_again(const Found& found);
  // Looks until the app has stopped changing. Null if it has gone, or is too busy to say. While nothing has
  // changed, it waits longer if an effect `may_be_due`.
  std::shared_ptr<Scene> settle(bool may_be_due = true);

  // Whether `holds` comes true in time. An app too busy to answer is waited for.
  bool eventually(Duration patience, const std::function<bool()>& holds) const;

  // Call around whatever asks the app to change. Returns what `act` does: whether the app was asked.
  bool act(const std::function<bool()>& act);
  // Says that the last act only put text in that field, which has been read back.
  void wrote(const Element& field) { written_.push_back(field.ref); }
  // Grows with all that is sent to the app.
  std::size_t deeds() const { return asked_ + (hands_ ? hands_->sent() : 0); }

  // For the agent, under the result.
  void note(const std::string& text);
  const std::string& notes() const { return notes_; }

 private:
  const Desktop& desktop_;
  Seat& seat_;
  const App app_;
  const gate::Permit& permit_;
  Memory& memory_;
  std::optional<Hands> hands_;
  std::shared_ptr<Scene> last_on_screen_;
  std::size_t deeds_at_last_look_ = 0;
  std::vector<std::string> written_;
  std::size_t asked_ = 0;
  std::string notes_;
};

}  // namespace deskgate::apps
