#include "ui/card/card_window.h"

#include <fmt/core.h>

#include <QApplication>
#include <QScreen>
#include <QScrollBar>
#include <algorithm>

#include "ui/card/body.h"
#include "ui/kit/icons.h"

namespace deskgate::ui {
namespace {

using gate::Answer;
using gate::Card;
using gate::Proof;
using Look = Text::Look;

constexpr std::string_view kAssurance = "An agent’s tools cannot answer this card.";
constexpr int kWidthInLines = 32;
// Room for the title bar, and a margin.
constexpr int kScreenMargin = 40;

bool offers(const Card& card, Answer answer) {
  return std::ranges::count(card.verdict.answers, answer) > 0;
}

// Whether they differ in more than the length of the queue behind them.
bool asks_anew(Card before, const Card& after) {
  before.more_waiting = after.more_waiting;
  return before != after;
}

}  // namespace

CardWindow::CardWindow(const Clock& clock, bool trust_synthetic_input, OnAnswer on_answer)
    : QWidget(nullptr, Qt::Window | Qt::CustomizeWindowHint | Qt::WindowTitleHint |
                           Qt::WindowCloseButtonHint | Qt::WindowStaysOnTopHint),
      clock_(clock),
      trust_synthetic_input_(trust_synthetic_input),
      on_answer_(std::move(on_answer)),
      guard_(*this, trust_synthetic_input, {.on_change = [this] { update_buttons(); }}) {
  introduce(*this, "Approval needed", QAccessible::Dialog);
  setAttribute(Qt::WA_ShowWithoutActivating);

  scroll_->setWidgetResizable(true);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->setAccessibleName("Request");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->setSizeConstraint(QLayout::SetNoConstraint);
  layout->addWidget(scroll_, 1);

  connect(scroll_->verticalScrollBar(), &QScrollBar::valueChanged, this, &CardWindow::update_buttons);
  connect(scroll_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &CardWindow::update_buttons);
  connect(&countdown_, &QTimer::timeout, this, &CardWindow::update_status);
  warm_up();
}

void CardWindow::present(const std::optional<Card>& card) {
  const std::optional<Card> before = std::exchange(card_, card);
  if (!card_) {
    countdown_.stop();
    hide();
    return discard(scroll_->takeWidget());
  }
  if (before && !asks_anew(*before, *card_)) {
    update_status();
    return fit();
  }

  if (!before || before->id != card_->id || before->notice != card_->notice) build_body();
  build_controls();
  fit();
  // The password dialog must be free to come in front.
  const bool steps_back = card_->stage == Card::Stage::authenticating;
  if (!steps_back || !isVisible()) Stage::current().show_above(*this, Stage::Place::middle);
  if (steps_back) Stage::current().step_back(*this);
  guard_.restart();
  countdown_.start(250ms);
}

void CardWindow::keyPressEvent(QKeyEvent* event) {
  if (!card_ || !guard_.admits(*event)) return;
  const bool is_return = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (event->key() == Qt::Key_Escape) give(refusal(), Proof::none);
  if (is_return && read_through_ && offers(*card_, Answer::allow_once)) {
    give(Answer::allow_once, guard_.proof_of_input());
  }
}

// The window goes when the gate says so, since another card may be next.
void CardWindow::closeEvent(QCloseEvent* event) {
  event->ignore();
  if (card_) give(refusal(), Proof::none);
}

// Loads fonts, icons and the style now, so that the first card comes as fast as any other.
void CardWindow::warm_up() {
  card_ =
      Card{.notice = {.title = "deskgate", .icon = "deskgate", .command = "true", .warnings = {"deskgate"}},
           .verdict = {.answers = {Answer::deny, Answer::allow_once}}};
  winId();
  build_body();
  build_controls();
  fit();
  grab();
  card_.reset();
}

void CardWindow::build_body() {
  // Before the guard restarts, a moment with no body would pass for its end.
  guard_.restart();
  discard(scroll_->takeWidget());
  scroll_->setWidget(card_body(*card_, [this] {
    scroll_->setFocus();
    fit();
    guard_.restart();
  }));
  read_through_ = false;
  // For a screen reader to say when the card gets the focus.
  setAccessibleDescription(to_qt(fmt::format("{} asks: {}", card_->caller, card_->notice.title)));
}

void CardWindow::build_controls() {
  // Or the focus would pass from a button that goes to one that comes.
  scroll_->setFocus();
  if (controls_ != nullptr) layout()->removeWidget(controls_);
  discard(controls_);
  buttons_.clear();
  controls_ = column({}, 12);
  QLayout* parts = controls_->layout();
  parts->setContentsMargins(22, 12, 22, 14);
  if (card_->stage == Card::Stage::doubted) parts->addWidget(doubt_notice());
  if (card_->stage == Card::Stage::authenticating) {
    parts->addWidget(box({new Text("Waiting for your password…", Look::strong)}));
  } else if (card_->verdict.password) {
    parts->addWidget(new Text("Allowing this will ask for your password.", Look::muted));
  }
  parts->addWidget(button_row());
  parts->addWidget(footer());
  layout()->addWidget(controls_);
  controls_->show();
  update_status();
}

QWidget* CardWindow::doubt_notice() {
  QPushButton* password = button("Use password");
  buttons_.emplace_back(doubted_, password);
  guard_.protect(*password, [this](Proof /*any*/) { give(doubted_, Proof::password); });
  const std::string what = fmt::format(
      "“{}” did not count: it came from a program, not from your mouse or keyboard. If it was you, confirm "
      "it with your password.",
      label_of(doubted_));
  const std::string_view remedy =
      "For VNC or an on-screen keyboard, run\ndeskgate serve --trust-synthetic-input";
  return warning_box(column({new Text(what, Look::warning), new Text(remedy, Look::small), password}, 8));
}

// Refusals stand on the left, and the narrowest allow on the far right.
QWidget* CardWindow::button_row() {
  auto* result = new QWidget;
  auto* row = new QHBoxLayout(result);
  row->setContentsMargins({});
  row->setSpacing(8);
  const auto add = [&](std::initializer_list<Answer> answers) {
    for (const Answer answer : answers) {
      if (offers(*card_, answer)) row->addWidget(answer_button(answer));
    }
  };
  add({Answer::deny, Answer::decline, Answer::always_deny});
  row->addSpacing(16);
  row->addStretch();
  add({Answer::always, Answer::session, Answer::allow_once, Answer::accept});
  return result;
}

QPushButton* CardWindow::answer_button(Answer answer) {
  const bool primary = answer == Answer::allow_once || answer == Answer::accept;
  QPushButton* result = button(label_of(answer), primary                         ? "primary"
                                                 : answer == Answer::always_deny ? "danger"
                                                                                 : "");
  guard_.protect(*result, [this, answer](Proof proof) { give(answer, proof); });
  buttons_.emplace_back(answer, result);
  return result;
}

QWidget* CardWindow::footer() {
  auto* line = new QWidget;
  auto* row = new QHBoxLayout(line);
  row->setContentsMargins({});
  row->setSpacing(5);
  assurance_ = new Text(kAssurance, Look::small);
  status_ = new Text("", Look::small);
  row->addWidget(new Picture(icon(Glyph::lock), status_->fontMetrics().height() - 2));
  row->addWidget(assurance_, 1);
  row->addWidget(status_);
  if (!trust_synthetic_input_) return line;
  return column({line, new Text(kTrustingSyntheticInput, Look::small_warning)}, 6);
}

void CardWindow::fit() {
  if (!isVisible()) {
    QScreen* under_pointer = QApplication::screenAt(QCursor::pos());
    setScreen(under_pointer != nullptr ? under_pointer : QApplication::primaryScreen());
  }
  const QRect room = screen()->availableGeometry().adjusted(0, kScreenMargin, 0, -kScreenMargin / 2);
  ensurePolished();
  const int width = std::max(kWidthInLines * fontMetrics().height(), controls_->minimumSizeHint().width());
  const int wanted = scroll_->widget()->heightForWidth(width) + controls_->heightForWidth(width);
  const QSize size = QSize(width, wanted).boundedTo(room.size());

  // Left to itself, a scroll bar stays because the text that it narrows needs one.
  scroll_->setVerticalScrollBarPolicy(wanted > size.height() ? Qt::ScrollBarAlwaysOn
                                                             : Qt::ScrollBarAlwaysOff);

  if (isVisible() && size == this->size()) return;
  QPoint corner(geometry().x() + (geometry().width() - size.width()) / 2, geometry().y());
  if (!isVisible())
    corner = {room.center().x() - size.width() / 2, room.top() + (room.height() - wanted) / 3};
  corner.setY(std::clamp(corner.y(), room.top(), room.top() + room.height() - size.height()));
  setFixedSize(size);
  setGeometry({corner, size});
}

void CardWindow::update_buttons() {
  if (!card_ || controls_ == nullptr) return;
  const QScrollBar& bar = *scroll_->verticalScrollBar();
  read_through_ = read_through_ || (guard_.ready() && bar.value() == bar.maximum());
  const bool may_allow = read_through_ && card_->stage != Card::Stage::authenticating;
  for (const auto& [answer, button] : buttons_) {
    const bool responds = guard_.ready() && (may_allow || !allows(answer));
    if (!responds && button->hasFocus()) scroll_->setFocus();
    button->setEnabled(responds);
  }
  const bool unread = !read_through_ && bar.value() < bar.maximum();
  assurance_->set(unread ? "Scroll to the end before you allow this." : kAssurance);
}

void CardWindow::update_status() {
  const auto left =
      std::chrono::ceil<std::chrono::seconds>(std::max(card_->deadline - clock_.now(), Duration()));
  const std::string queue =
      card_->more_waiting > 0 ? fmt::format("{} more waiting · ", card_->more_waiting) : "";
  status_->set(fmt::format("{}{}:{:02} left", queue, left / 1min, left.count() % 60));
}

void CardWindow::give(Answer answer, Proof proof) {
  const bool doubt = allows(answer) && proof == Proof::none;
  // The gate has nothing new to present when a doubted card is doubted again.
  if (doubt && std::exchange(doubted_, answer) != answer && card_->stage == Card::Stage::doubted) {
    build_controls();
    fit();
    guard_.restart();
  }
  on_answer_(card_->id, answer, proof);
}

Answer CardWindow::refusal() const {
  return offers(*card_, Answer::deny) ? Answer::deny : Answer::decline;
}

}  // namespace deskgate::ui
