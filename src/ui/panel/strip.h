#pragma once

#include <QFrame>
#include <map>

#include "ui/kit/widgets.h"
#include "ui/panel/actions.h"

namespace deskgate::ui {

// Names each agent that is operating an app, with Stop. An agent cannot click what lies under it, so it is
// as small as can be, where title bars and the desktop's own bar are. It never has the focus.
class Strip final : public QFrame {
 public:
  explicit Strip(Actions& actions);

  void refresh(const gate::Overview& overview);

 private:
  struct Line {
    QWidget* widget;
    QLabel* words;
  };

  Line add_line(const std::string& session);
  void place();

  Actions& actions_;
  // By session.
  std::map<std::string, Line> lines_;
};

}  // namespace deskgate::ui
