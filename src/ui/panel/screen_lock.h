#pragma once

#include <QObject>
#include <functional>

namespace deskgate::ui {

// Calls `on_lock`, for as long as `owner` lives, when the screen is locked. It may call twice for one lock.
void watch_screen_lock(QObject* owner, const std::function<void()>& on_lock);

}  // namespace deskgate::ui
