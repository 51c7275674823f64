// A titled list of rows, which most pages are made of.
#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "base/date.h"
#include "ui/panel/control.h"

namespace deskgate::ui {

// Its texts must be safe to show.
struct Row {
  // A row keeps its widgets for as long as its key is listed, so an update loses no click and no focus.
  std::string key;
  std::string title;
  std::string subtitle;
  // On the right: a time, say, over an outcome.
  std::string aside;
  std::string status;
  bool status_warns = false;
  std::vector<Control> controls;
};

class Section final : public QWidget {
 public:
  struct Words {
    std::string_view heading;
    std::string_view explanation;
    // With none, an empty section hides.
    std::string_view when_empty;
  };

  Section(Context context, const Words& words);

  void set(std::vector<Row> rows);

 private:
  class RowWidget;

  const Context context_;
  QFrame* list_ = box();
  QWidget* placeholder_ = nullptr;
  std::vector<RowWidget*> rows_;
};

// The time of day, with the date unless it is today.
std::string when(Date date);
// The parts that are not empty, with dots between them.
std::string dotted(std::initializer_list<std::string_view> parts);
// "allow_once" as "Allow once".
std::string in_words(std::string_view name);

}  // namespace deskgate::ui
