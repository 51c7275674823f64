#include "platform/linux/wayland/desktop.h"

#include <linux/input-event-codes.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/failure.h"
#include "base/finally.h"
#include "platform/linux/wayland/keyboard.h"
#include "procfs/process.h"

namespace deskgate::platform::wayland {
namespace {

[[noreturn]] void refuse_while_locked() {
  fail(Code::blocked, "The screen is locked, or the desktop is waiting for the user. Try again later.");
}

Survey unless_locked(Survey survey) {
  if (survey.locked) refuse_while_locked();
  return survey;
}

// An event wakes an app's main thread at once. So if that waits for events, it has taken in all that came.
bool waits_for_events(apps::Pid pid) {
  const std::string stat = procfs::read_file(procfs::file_of(pid, "stat"), 1);
  const std::string where = procfs::read_file(procfs::file_of(pid, "wchan"), 1);
  const char state = stat.empty() ? 'Z' : stat.at(stat.rfind(')') + 2);
  const auto is_in = [&](std::string_view call) { return where.find(call) != std::string::npos; };
  // A kernel may keep to itself where a thread sleeps.
  return state == 'Z' || (state == 'S' && (where == "0" || is_in("poll") || is_in("select")));
}

// Twice, since Qt reads its events on another thread first.
bool catches_up(apps::Pid pid, Duration patience) {
  const Time deadline = std::chrono::steady_clock::now() + patience;
  for (int seen = 0; seen < 2; seen = waits_for_events(pid) ? seen + 1 : 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(200us);
  }
  return true;
}

// Or Electron, or whatever else is built on it.
bool is_chromium(apps::Pid pid) {
  std::error_code ignored;
  const std::filesystem::path program = procfs::file_of(pid, "root") + procfs::executable_of(pid).path;
  return std::filesystem::exists(program.parent_path() / "resources.pak", ignored);
}

// A window of no process if none has the focus.
apps::Window focus_in(const Survey& survey) {
  const auto focused = std::ranges::find_if(survey.windows, &apps::Window::focused);
  return focused == survey.windows.end() ? apps::Window{.pid = -1} : *focused;
}

}  // namespace

Desktop::Desktop(Envoy& envoy, apps::Accessibility& accessibility, std::unique_ptr<Compositor> compositor)
    : compositor_(std::move(compositor)), bus_(envoy), choosers_(envoy), trees_(accessibility) {
  try {
    if (compositor_ && compositor_->is_enabled()) compositor_->renew();
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): `trouble` tells what comes of it
  }
}

Desktop::Turn Desktop::use() {
  Turn turn = compositor();
  surveyed_ = {};
  if (!turn) {
    fail(Code::unsupported,
         "deskgate has no way to send keys or clicks, or to take pictures, on this Wayland desktop. Reading, "
         "set_value and clicks on elements work.");
  }
  if (!turn->is_enabled()) {
    fail(Code::unsupported,
         "The user has not yet let deskgate send keys or clicks, or take pictures, on {}. `deskgate doctor` "
         "tells them how. Reading, set_value and clicks on elements work.",
         turn->about().name);
  }
  return turn;
}

// One call asks several times in a row, and each answer may have to wait for a frame.
Survey Desktop::survey() {
  constexpr Duration kSameMoment = 2ms;
  const std::scoped_lock lock(mutex_);
  if (seized_) return *seized_;
  if (std::chrono::steady_clock::now() - surveyed_ > kSameMoment) {
    last_ = use()->survey();
    surveyed_ = std::chrono::steady_clock::now();
  }
  return unless_locked(last_);
}

std::vector<apps::Window> Desktop::list() {
  try {
    const std::scoped_lock lock(mutex_);
    std::vector<apps::Window> windows = survey().windows;
    choosers_.mark(windows, bus_);
    std::erase_if(windows, [](const apps::Window& window) { return window.pid == ::getpid(); });
    return windows;
  } catch (const Failure& failure) {
    if (failure.code() != Code::unsupported) throw;
  }
  if (const std::scoped_lock lock(mutex_); screen_is_locked(bus_)) refuse_while_locked();
  return trees_.list();
}

apps::WindowId Desktop::at(apps::Point point) {
  const Turn turn = use();
  return turn->at(point, survey());
}

// No compositor passes on an app's answer to a ping.
bool Desktop::sync(apps::WindowId window) {
  const Survey now = survey();
  const auto found = std::ranges::find(now.windows, window, &apps::Window::id);
  if (found == now.windows.end()) return true;
  return now.x11.contains(window) ? xwayland_.sync(now.x11.at(window)) : catches_up(found->pid, 1s);
}

void Desktop::exclusively(const std::function<void()>& step) {
  const Turn turn = use();
  const Finally release([&] {
    seized_.reset();
    try {
      turn->release();
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the desktop has gone, or lets go by itself
    }
  });
  seized_ = unless_locked(turn->seize());
  step();
}

// No compositor says which popups grab. One that does keeps the pointer even after its app has lost the
// focus.
bool Desktop::grabbed(apps::Device device) {
  const Survey now = survey();
  const apps::Pid focused = focus_in(now).pid;
  return now.shell_has_input || std::ranges::any_of(now.windows, [&](const apps::Window& window) {
           return window.popup && (window.pid == focused ||
                                   (device == apps::Device::pointer && !now.x11.contains(window.id)));
         });
}

bool Desktop::has_global_shortcut(std::span<const apps::Chord> chords) {
  const Turn turn = use();
  return std::ranges::any_of(chords, [&](const apps::Chord& chord) { return turn->is_shortcut(chord); });
}

void Desktop::button(apps::Button button, bool down) {
  constexpr std::array<std::uint32_t, 3> kButtons{BTN_LEFT, BTN_MIDDLE, BTN_RIGHT};
  constexpr std::array<apps::Point, 4> kNotches{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
  const auto number = static_cast<std::size_t>(button);
  if (number >= kButtons.size()) {
    if (!down) return;
    use()->wheel(kNotches.at(number - kButtons.size()));
    // LibreOffice adds up the notches that wait for it, and scrolls a page at most.
    catches_up(focus_in(survey()).pid, 100ms);
    return;
  }
  use()->button(kButtons.at(number), down);
  // Chromium takes two presses in the same millisecond for one.
  if (!down) std::this_thread::sleep_for(2ms);
}

std::unique_ptr<apps::Keyboard> Desktop::keyboard() {
  const Turn turn = use();
  const Survey now = survey();
  const apps::Window focused = focus_in(now);
  return std::make_unique<Keyboard>(*turn.compositor, mutex_,
                                    !now.x11.contains(focused.id) && is_chromium(focused.pid));
}

bool Desktop::holds_secret() {
  const Turn turn = compositor();
  return turn && turn->clipboard_has("x-kde-passwordManagerHint");
}

api::Image Desktop::take(const apps::Shot& shot) {
  constexpr std::int64_t kMostPixels = 100'000'000;
  if (std::int64_t{shot.area.width} * shot.area.height > kMostPixels)
    fail(Code::unsupported, "The window has more than 100 million pixels.");
  Picture picture(shot.area);
  for (const apps::Window& window : shot.windows) {
    const bool is_first = &window == &shot.windows.front();
    try {
      use()->draw(window, picture);
    } catch (const Failure& failure) {
      // A popup may well have closed by now.
      if (is_first || failure.code() != Code::stale) throw;
    }
    if (is_first) std::ranges::for_each(shot.blanked, [&](const apps::Rect& part) { picture.blank(part); });
  }
  return picture.to_jpeg(shot.shrink);
}

}  // namespace deskgate::platform::wayland
