#include "ui/ui.h"

#include <condition_variable>
#include <mutex>

namespace deskgate::ui {

class Ui::Windows {};

Ui::Ui(Services /*services*/, Options /*options*/) {}

Ui::~Ui() = default;

void Ui::run(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
}

void Ui::open_panel() {
  fail(Code::no_display, "The daemon has no display. Start `deskgate serve` on your desktop.");
}

}  // namespace deskgate::ui
