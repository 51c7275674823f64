#include "ui/card/body.h"

#include <algorithm>
#include <span>

#include "ui/kit/icons.h"
#include "ui/kit/widgets.h"

namespace deskgate::ui {
namespace {

using gate::Notice;
using Look = Text::Look;

constexpr std::ptrdiff_t kDetailsShown = 12;

QWidget* heading(const Notice& notice) {
  auto* result = new QWidget;
  auto* row = new QHBoxLayout(result);
  row->setContentsMargins(0, 0, 0, 4);
  row->setSpacing(14);
  row->addWidget(new Picture(QIcon::fromTheme(to_qt(notice.icon), icon(Glyph::logo)), 48), 0, Qt::AlignTop);
  auto* words = new QVBoxLayout;
  words->setSpacing(2);
  words->addStretch();
  words->addWidget(new Text(notice.title, Look::title));
  if (!notice.target.empty()) words->addWidget(new Text(notice.target, Look::muted));
  words->addStretch();
  row->addLayout(words, 1);
  return result;
}

QWidget* fact_row(std::string_view label, Text* value) {
  auto* result = new QWidget;
  auto* row = new QHBoxLayout(result);
  row->setContentsMargins({});
  row->setSpacing(12);
  auto* name = new Text(label, Look::muted);
  name->setFixedWidth(name->fontMetrics().horizontalAdvance("Reported client  "));
  for (Text* text : {name, value}) text->setAlignment(Qt::AlignTop);
  row->addWidget(name);
  row->addWidget(value, 1);
  return result;
}

QWidget* facts(const gate::Card& card) {
  QFrame* result = box();
  const auto add = [&](std::string_view label, std::string_view value) {
    if (!value.empty()) result->layout()->addWidget(fact_row(label, new Text(value)));
  };
  for (const auto& [label, value] : card.notice.facts) add(label, value);
  if (!result->layout()->isEmpty()) result->layout()->addWidget(divider());
  result->layout()->addWidget(fact_row("Asked by", new Text(card.caller, Look::strong)));
  add("Process", card.process);
  add("Reported client (not verified)", card.client);
  add("Why it asks", card.verdict.rule);
  return result;
}

// A request can list thousands of lines, too many for a widget each.
QWidget* lines(std::span<const Notice::Detail> details) {
  std::string text;
  for (const Notice::Detail& detail : details) text += (text.empty() ? "" : "\n") + detail.text;
  return new Text(text);
}

QWidget* details(const std::vector<Notice::Detail>& all, const std::function<void()>& on_unfolded) {
  QFrame* result = box();
  QLayout* list = result->layout();
  std::vector<Notice::Detail> plain;
  for (const Notice::Detail& detail : all) {
    if (detail.warning.empty()) {
      plain.push_back(detail);
    } else {
      list->addWidget(column({new Text(detail.text), new Text(detail.warning, Look::warning)}, 1));
    }
  }
  const auto shown = std::clamp<std::ptrdiff_t>(kDetailsShown - list->count(), 0, std::ssize(plain));
  const std::vector folded(plain.begin() + shown, plain.end());
  if (shown > 0) list->addWidget(lines(std::span(plain).first(shown)));
  if (folded.empty()) return result;

  QPushButton* more = button("and " + std::to_string(folded.size()) + " more", "link");
  list->addWidget(more);
  QObject::connect(more, &QPushButton::clicked, [=] {
    QWidget* rest = lines(folded);
    list->addWidget(rest);
    rest->show();
    discard(more);
    on_unfolded();
  });
  return result;
}

}  // namespace

QWidget* card_body(const gate::Card& card, const std::function<void()>& on_unfolded) {
  const Notice& notice = card.notice;
  auto* body = new QWidget;
  auto* layout = new QVBoxLayout(body);
  layout->setContentsMargins(22, 20, 22, 4);
  layout->setSpacing(10);
  layout->addWidget(heading(notice));
  if (!notice.command.empty()) layout->addWidget(box({new Text(notice.command, Look::command)}));
  if (!notice.details.empty()) layout->addWidget(details(notice.details, on_unfolded));
  for (const std::string& warning : notice.warnings) {
    layout->addWidget(warning_box(new Text(warning, Look::warning)));
  }
  layout->addWidget(facts(card));
  if (!notice.note.empty()) layout->addWidget(new Text(notice.note, Look::muted));
  layout->addStretch();
  return body;
}

}  // namespace deskgate::ui
