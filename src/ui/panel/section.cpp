#include "ui/panel/section.h"

#include <QDateTime>
#include <QLocale>
#include <algorithm>

namespace deskgate::ui {

using Look = Text::Look;

class Section::RowWidget final : public QWidget {
 public:
  RowWidget(Context context, std::string key) : context_(context), key_(std::move(key)) {
    auto* line = new QHBoxLayout;
    line->setContentsMargins(14, 9, 12, 9);
    line->setSpacing(14);
    line->addWidget(column({title_, subtitle_}, 1), 1, Qt::AlignVCenter);
    for (Text* text : {aside_, status_, warning_}) text->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QWidget* right = column({aside_, status_, warning_}, 1);
    right->setMaximumWidth(16 * fontMetrics().height());
    line->addWidget(right, 0, Qt::AlignVCenter);
    buttons_->setSpacing(2);
    line->addLayout(buttons_);

    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->setSpacing(0);
    whole->addWidget(divider_);
    whole->addLayout(line);
  }

  const std::string& key() const { return key_; }

  void set(Row row, bool first) {
    const auto show = [](Text* text, std::string_view value) {
      text->set(value);
      text->setHidden(value.empty());
    };
    divider_->setHidden(first);
    show(title_, row.title);
    show(subtitle_, row.subtitle);
    show(aside_, row.aside);
    show(status_, row.status_warns ? "" : row.status);
    show(warning_, row.status_warns ? row.status : "");

    for (; controls_.size() > row.controls.size(); controls_.pop_back()) discard(controls_.back());
    while (controls_.size() < row.controls.size()) {
      buttons_->addWidget(controls_.emplace_back(new ControlButton(context_)));
    }
    for (std::size_t index = 0; index < controls_.size(); ++index) {
      controls_[index]->set(std::move(row.controls[index]), row.title);
    }
  }

 private:
  const Context context_;
  const std::string key_;
  QFrame* divider_ = divider();
  Text* title_ = new Text("");
  Text* subtitle_ = new Text("", Look::small);
  Text* aside_ = new Text("", Look::small);
  Text* status_ = new Text("", Look::small);
  Text* warning_ = new Text("", Look::small_warning);
  QHBoxLayout* buttons_ = new QHBoxLayout;
  std::vector<ControlButton*> controls_;
};

Section::Section(Context context, const Words& words) : context_(context) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(3);
  if (!words.heading.empty()) layout->addWidget(new Text(words.heading, Look::strong));
  if (!words.explanation.empty()) layout->addWidget(new Text(words.explanation, Look::muted));
  if (!layout->isEmpty()) layout->addSpacing(5);
  layout->addWidget(list_);
  list_->layout()->setContentsMargins({});
  list_->layout()->setSpacing(0);
  if (words.when_empty.empty()) return;

  auto* text = new Text(words.when_empty, Look::muted);
  text->setAlignment(Qt::AlignCenter);
  placeholder_ = column({text}, 0);
  placeholder_->layout()->setContentsMargins(24, 22, 24, 22);
  list_->layout()->addWidget(placeholder_);
}

void Section::set(std::vector<Row> rows) {
  const auto may_be_guarded = [](const Control& control) {
    return control.needs_person || std::holds_alternative<gate::Change>(control.effect);
  };
  const bool moves = !std::ranges::equal(rows, rows_, {}, &Row::key, &RowWidget::key);
  const bool guarded = std::ranges::any_of(
      rows, [&](const Row& row) { return std::ranges::any_of(row.controls, may_be_guarded); });
  // Another row's control may now lie under the pointer.
  if (moves && guarded && isVisible()) context_.guard.restart();

  auto* layout = static_cast<QBoxLayout*>(list_->layout());
  std::vector<RowWidget*> spare = std::exchange(rows_, {});
  for (Row& row : rows) {
    const auto kept = std::ranges::find(spare, row.key, &RowWidget::key);
    RowWidget* widget = kept != spare.end() ? *kept : new RowWidget(context_, row.key);
    std::erase(spare, widget);
    if (moves) {
      layout->removeWidget(widget);
      layout->insertWidget(static_cast<int>(rows_.size()), widget);
    }
    widget->set(std::move(row), rows_.empty());
    rows_.push_back(widget);
  }
  std::ranges::for_each(spare, discard);
  if (placeholder_ != nullptr) return placeholder_->setHidden(!rows_.empty());
  setHidden(rows_.empty());
}

std::string when(Date date) {
  const QDateTime moment = QDateTime::fromMSecsSinceEpoch(date.time_since_epoch().count());
  const QLocale locale;
  const QString time = locale.toString(moment.time(), QLocale::ShortFormat);
  if (moment.date() == QDate::currentDate()) return time.toStdString();
  return (locale.toString(moment.date(), QLocale::ShortFormat) + ", " + time).toStdString();
}

std::string dotted(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) {
    if (!part.empty()) text.append(text.empty() ? "" : " · ").append(part);
  }
  return text;
}

std::string in_words(std::string_view name) {
  const QString words = to_qt(name).replace('_', ' ');
  return (words.left(1).toUpper() + words.mid(1)).toStdString();
}

}  // namespace deskgate::ui
