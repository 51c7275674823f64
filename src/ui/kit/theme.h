// The look of every window: one style sheet, in the desktop's light or dark.
#pragma once

#include <QColor>

namespace deskgate::ui {

struct Colors {
  QColor window;
  QColor sidebar;
  QColor surface;
  QColor line;
  QColor text;
  QColor muted;
  QColor button;
  QColor hover;
  QColor accent;
  QColor link;
  QColor danger;
  QColor warning;
  QColor warning_surface;
};

// Those in use, for widgets that paint themselves.
const Colors& colors();
QColor faded(QColor color);

// Before the application is made.
void prepare_theme();
// Styles the application, and again whenever the desktop's colour scheme changes.
void follow_desktop_theme();

}  // namespace deskgate::ui
