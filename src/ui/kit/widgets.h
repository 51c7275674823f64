// The small parts that the windows are made of. Each result belongs to the layout that it is added to.
#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QIcon>
#include <QPushButton>
#include <initializer_list>
#include <string_view>

#include "ui/kit/text.h"

namespace deskgate::ui {

// `look` is one of the style sheet's: "primary", "danger" or "link". Return presses it, like Space.
QPushButton* button(std::string_view label, const char* look = "");

QWidget* picture(const QIcon& icon, int size);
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
