#include "ui/panel/overseer.h"

#include "ui/panel/screen_lock.h"
#include "ui/panel/status.h"

namespace deskgate::ui {

Overseer::Overseer(const Services& services, bool trust_synthetic_input)
    : services_(services),
      actions_(services.controls, [this](const std::string& message) { panel_.tell(message); }),
      panel_(services, actions_, trust_synthetic_input),
      tray_(actions_, [this](std::string_view page) { open_panel(page); }),
      strip_(actions_) {
  next_refresh_.setSingleShot(true);
  connect(&next_refresh_, &QTimer::timeout, this, &Overseer::refresh);
  // However fast an agent calls, the windows cost it one refresh in this time.
  constexpr auto kPace = 50ms;
  subscription_ = services.controls.changes().listen([this, kPace] {
    if (refresh_due_.exchange(true)) return;
    QMetaObject::invokeMethod(
        this, [this, kPace] { next_refresh_.start(kPace); }, Qt::QueuedConnection);
  });
  watch_screen_lock(this,
                    [this] { actions_.attempt([this] { actions_.controls().drop_session_grants(); }); });
  refresh();
}

void Overseer::refresh() {
  refresh_due_ = false;
  actions_.attempt([this] {
    const gate::Overview overview = actions_.controls().overview();
    if (overview.stale_in)
      next_refresh_.start(std::chrono::ceil<std::chrono::milliseconds>(*overview.stale_in));
    tray_.refresh(overview, has_update(services_));
    strip_.refresh(overview);
    if (panel_.isVisible()) panel_.refresh(overview);
  });
}

}  // namespace deskgate::ui
