#include "ui/ui.h"

#include <QApplication>
#include <array>
#include <clocale>
#include <condition_variable>
#include <mutex>

#include "ui/card/card_window.h"
#include "ui/kit/icons.h"
#include "ui/kit/theme.h"
#include "ui/panel/overseer.h"
#include "ui/wayland/stage.h"
#include "ui/x11/connection.h"
#include "ui/x11/stage.h"

namespace deskgate::ui {
namespace {

class Application {
 public:
  explicit Application(platform::wayland::Desktop* desktop)
      : words_{"deskgate", "-platform", desktop != nullptr ? "wayland;xcb" : "xcb"} {
    prepare_theme();
    qt_.emplace(count_, arguments_.data());
    if (QApplication::platformName() == "xcb") {
      stage_ = std::make_unique<x11::Stage>();
    } else {
      stage_ = std::make_unique<wayland::Stage>(*desktop);
    }
    // Qt has just adopted the user's locale, in which C functions may write 1.5 as "1,5".
    std::setlocale(LC_NUMERIC, "C");
    // Otherwise Qt stays mute for a screen reader that starts after the daemon.
    qputenv("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1");
    QApplication::setQuitOnLastWindowClosed(false);
    QApplication::setWindowIcon(icon(Glyph::logo));
    follow_desktop_theme();
  }

  // Runs a function on the main thread, soon. Safe from any thread.
  template <class Function>
  void post(Function function) {
    QMetaObject::invokeMethod(&*qt_, std::move(function), Qt::QueuedConnection);
  }

 private:
  std::array<std::string, 3> words_;
  std::array<char*, 4> arguments_{words_[0].data(), words_[1].data(), words_[2].data(), nullptr};
  int count_ = static_cast<int>(words_.size());
  std::optional<QApplication> qt_;
  std::unique_ptr<Stage> stage_;
};

}  // namespace

class Ui::Windows final : public gate::Presenter {
 public:
  Windows(Services services, Options options)
      : services_(services),
        options_(options),
        application_(options.wayland),
        card_(services.clock, options.trust_synthetic_input,
              std::bind_front(&gate::Approvals::answer, &services.approvals)),
        overseer_(services_, options.trust_synthetic_input) {
    if (options_.show_cards) services_.approvals.present_on(this);
  }

  ~Windows() override {
    if (options_.show_cards) services_.approvals.present_on(nullptr);
  }

  void present(const std::optional<gate::Card>& card) override {
    application_.post([this, card] { card_.present(card); });
  }

  void open_panel(const std::string& page) {
    application_.post([this, page] { overseer_.open_panel(page); });
  }

  void run(const std::stop_token& stop) {
    // Not `quit`, which asks each window to close, and the card declines.
    const std::stop_callback on_stop(stop, [this] { application_.post([] { QApplication::exit(); }); });
    QApplication::exec();
  }

 private:
  const Services services_;
  const Options options_;
  Application application_;
  CardWindow card_;
  Overseer overseer_;
};

Ui::Ui(Services services, Options options)
    : windows_(options.wayland != nullptr || x11::display_answers()
                   ? std::make_unique<Windows>(services, options)
                   : nullptr) {}

Ui::~Ui() = default;

void Ui::run(const std::stop_token& stop) {
  if (windows_) return windows_->run(stop);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
}

void Ui::open_panel(const std::string& page) {
  if (!windows_) fail(Code::no_display, "The daemon has no display. Start `deskgate serve` on your desktop.");
  windows_->open_panel(page);
}

}  // namespace deskgate::ui
