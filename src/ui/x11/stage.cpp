#include "ui/x11/stage.h"

#include <QWindow>

#include "ui/x11/cover.h"
#include "ui/x11/witness.h"

namespace deskgate::ui::x11 {
namespace {

class Watch final : public ui::Watch {
 public:
  Watch(xcb_window_t window, std::function<void()> on_uncovered) : cover_(window, std::move(on_uncovered)) {}

  void catch_up() override { cover_.catch_up(); }
  bool saw_only_a_person() override { return witness_.saw_only_a_person(); }

 private:
  Cover cover_;
  Witness witness_;
};

}  // namespace

std::unique_ptr<ui::Watch> Stage::watch(QWidget& window, std::function<void()> on_uncovered) {
  return std::make_unique<Watch>(static_cast<xcb_window_t>(window.winId()), std::move(on_uncovered));
}

void Stage::show_above(QWidget& window, Place /*place*/) {
  window.winId();
  window.windowHandle()->setFlag(Qt::WindowStaysOnTopHint, true);
  window.show();
  window.raise();
}

void Stage::step_back(QWidget& window) {
  window.windowHandle()->setFlag(Qt::WindowStaysOnTopHint, false);
  window.lower();
}

}  // namespace deskgate::ui::x11
