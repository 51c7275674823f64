#include "tools/apps/visit.h"

#include <algorithm>

namespace deskgate::apps {
namespace {

// How long an action may take to show any effect, and how long an app may go on changing.
constexpr int kPacesForAnEffect = 8;
constexpr Duration kLongestSettling = 1s;
// Enough for an app to do what it has put off until it is idle.
constexpr Duration kBreath = 1ms;

WindowId topmost(const std::vector<Window>& windows) {
  const auto top = std::ranges::find(windows, false, &Window::popup);
  return top == windows.end() ? 0 : top->id;
}

// What a scene shows, less what changes by itself or with every click, and less the fields `left_out`.
std::string gist(const Scene& scene, const std::vector<std::string>& left_out = {}) {
  std::string text = fmt::format("{} off screen\n", scene.reading.off_screen);
  for (const Window& window : scene.windows) text += fmt::format("{} {}\n", window.id, window.title);
  for (const Line& line : scene.lines) {
    if (line.element->is(Family::progress) || !line.element->showing ||
        std::ranges::count(left_out, line.element->ref) > 0)
      continue;
    std::string description = describe(line);
    if (line.element->focused) description.resize(description.rfind(' '));
    text += description + '\n';
  }
  return text;
}

}  // namespace

Visit::Visit(const Desktop& desktop, Seat& seat, App app, const gate::Permit& permit)
    : desktop_(desktop),
      seat_(seat),
      app_(std::move(app)),
      permit_(permit),
      memory_(permit.session().keep<Memories>().of(app_.identity.id)) {}

Visit::~Visit() {
  if (hands_) hands_->rest();
}

Hands& Visit::hands() {
  if (!hands_) hands_.emplace(desktop_, seat_, app_, permit_);
  return *hands_;
}

std::vector<Window> Visit::windows() const {
  return windows_of(desktop_, app_, desktop_.windows.list());
}

void Visit::work_in(WindowId window, const std::vector<Window>& windows) {
  if (std::ranges::count(windows, window, &Window::id) == 0)
    fail(Code::stale, "That window has closed. Read the app with get_state.");
  remember(
      [&](Memory& memory) { std::tie(memory.window, memory.topmost) = std::pair(window, topmost(windows)); });
}

Window Visit::working_window(const std::vector<Window>& windows) const {
  const WindowId chosen =
      remember([&](Memory& memory) { return memory.topmost == topmost(windows) ? memory.window : 0; });
  const auto window = std::ranges::find(windows, chosen, &Window::id);
  return window != windows.end() ? *window : front_window(windows);
}

std::shared_ptr<Scene> Visit::look(Reach reach, std::vector<Window> windows) {
  permit_.check();
  Window window = working_window(windows);
  auto scene =
      std::make_shared<Scene>(read_scene(desktop_, app_, std::move(windows), std::move(window), reach));
  if (reach == Reach::on_screen) {
    last_on_screen_ = scene;
    deeds_at_last_look_ = deeds();
    written_.clear();
  }
  return scene;
}

std::shared_ptr<Scene> Visit::look_before_writes() const {
  return !written_.empty() && deeds() == deeds_at_last_look_ + written_.size() ? last_on_screen_ : nullptr;
}

Found Visit::look_again(const Found& found) {
  Found again;
  for (const Reach reach : {Reach::on_screen, Reach::everything}) {
    again.scene = look(reach);
    if (found.element().in_sheet()) again.scene->ask_for_cell(found.line->name);
    again.line = again.scene->line_of(found.element().ref);
    if (again) break;
  }
  return again;
}

std::shared_ptr<Scene> Visit::settle(bool may_be_due) {
  const Clock& clock = desktop_.clock;
  const std::string before = last_on_screen_ ? gist(*last_on_screen_) : "";
  const std::vector<std::string> written = look_before_writes() ? written_ : std::vector<std::string>();
  const std::string rest_before = written.empty() ? "" : gist(*last_on_screen_, written);
  const Time start = clock.now();
  std::string last;
  try {
    for (Time changed = start;;) {
      const Time looked = clock.now();
      std::shared_ptr<Scene> scene = look();
      // An app that has only taken text, and changed nothing else, has nothing to lay out in its next frame.
      const bool is_calm = !written.empty() && gist(*scene, written) == rest_before;
      const Duration pace = is_calm ? kBreath : scene->tree ? scene->tree->pace() : 20ms;
      std::string now = gist(*scene);
      if (now != last) changed = clock.now();
      last = std::move(now);
      const bool had_effect = ((is_calm || !may_be_due || last != before) && !scene->in_flux) ||
                              looked - start >= kPacesForAnEffect * pace;
      if ((had_effect && looked - changed >= pace) || looked - start > kLongestSettling) return scene;
      // An app that is read without a break never gets to draw, and so seems to stand still.
      permit_.sleep(pace);
    }
  } catch (const Failure&) {
    permit_.check();
    return nullptr;
  }
}

bool Visit::eventually(Duration patience, const std::function<bool()>& holds) const {
  const Time start = desktop_.clock.now();
  for (;;) {
    const Duration waited = desktop_.clock.now() - start;
    try {
      if (holds()) return true;
    } catch (const Failure& failure) {
      if (failure.code() != Code::unresponsive || desktop_.clock.now() - start >= patience) throw;
    }
    if (waited >= patience) return false;
    // Quick at first, and then gentle on the app.
    permit_.sleep(std::clamp<Duration>(waited / 4, 1ms, 100ms));
  }
}

bool Visit::act(const std::function<bool()>& act) {
  permit_.check();
  hands();
  try {
    const bool asked = act();
    asked_ += asked ? 1 : 0;
    return asked;
  } catch (const Failure& failure) {
    // The request may be waiting in a frozen app's queue.
    throw Failure(failure.code(), failure.what(), Effect::unknown);
  }
}

void Visit::note(const std::string& text) {
  if (notes_.find(text) == std::string::npos) notes_ += fmt::format("\n({})", text);
}

}  // namespace deskgate::apps
