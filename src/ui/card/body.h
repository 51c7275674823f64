#pragma once

#include <QWidget>
#include <functional>

#include "gate/card.h"

namespace deskgate::ui {

// All that a card says about the request. `on_unfolded` is called when the user has made it taller.
QWidget* card_body(const gate::Card& card, const std::function<void()>& on_unfolded);

}  // namespace deskgate::ui
