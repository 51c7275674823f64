// The small parts that the windows are made of. Each result belongs to the layout that it is added to.
#pragma once

#include <QAccessible>
#include <QBoxLayout>
#include <QFrame>
#include <QIcon>
#include <QPushButton>
#include <initializer_list>
#include <string_view>

#include "ui/kit/text.h"

namespace deskgate::ui {

// Gives a window its title, and tells screen readers what it is. They read a dialog out when it gets the
// focus.
void introduce(QWidget& window, const QString& title, QAccessible::Role role);

// Return presses it, like Space.
class Button : public QPushButton {
 public:
  Button();
  // One of the style sheet's, such as "primary", "danger" or "link".
  void set_look(const char* look);

 private:
  void keyPressEvent(QKeyEvent* event) override;
};

QPushButton* button(std::string_view label, const char* look = "");

class Picture final : public QWidget {
 public:
  Picture(QIcon icon, int size);
  void set(QIcon icon);

 private:
  void paintEvent(QPaintEvent* event) override;

  QIcon icon_;
};

QFrame* divider();

// Widgets one below the other, with nothing around them.
QWidget* column(std::initializer_list<QWidget*> widgets, int spacing);

// A rounded surface, whose layout is a column.
QFrame* box(std::initializer_list<QWidget*> widgets = {});
// An orange one, with a warning sign beside its content.
QFrame* warning_box(QWidget* content);

// Hides a widget now and deletes it later, since it may be in the middle of handling a click.
void discard(QWidget* widget);

}  // namespace deskgate::ui
