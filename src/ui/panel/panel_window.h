// The window in which the user sees what agents do, stops them, and decides how much to be asked.
#pragma once

#include <QListWidget>
#include <QScrollArea>

#include "ui/panel/page.h"

namespace deskgate::ui {

class PanelWindow final : public QWidget {
 public:
  PanelWindow(const Services& services, Actions& actions, bool trust_synthetic_input);

  // With no title, it stays on the page that it was on. A newcomer begins on Setup.
  void open(std::string_view page);
  void refresh(const gate::Overview& overview);
  // Shows a message at the foot of the page for a while.
  void tell(std::string_view message);

 private:
  void keyPressEvent(QKeyEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

  QWidget* sidebar();
  void turn_to(int index);
  void drop_page();

  const bool trust_synthetic_input_;
  Guard guard_;
  const Context context_;
  Picture* logo_ = new Picture({}, 36);
  Text* status_ = new Text("", Text::Look::small);
  QListWidget* pages_ = new QListWidget;
  QPushButton* update_ = button("Update available", "primary");
  ControlButton* pause_ = new ControlButton(context_);
  QScrollArea* scroll_ = new QScrollArea;
  Text* message_ = new Text("", Text::Look::warning);
  QWidget* message_box_ = column({warning_box(message_)}, 0);
  QTimer message_timer_;
  bool was_opened_ = false;
  bool was_paused_ = false;
  Refresh refresh_page_;
};

}  // namespace deskgate::ui
