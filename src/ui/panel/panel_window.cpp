#include "ui/panel/panel_window.h"

#include <QScreen>
#include <QScrollBar>
#include <algorithm>

#include "base/text.h"
#include "ui/panel/status.h"

namespace deskgate::ui {
namespace {

using Look = Text::Look;

// Tab goes by the order in which widgets were made, and rows come and go: so follow the layouts instead.
void chain_tab_stops(QLayout& layout, QWidget*& last) {
  for (int index = 0; index < layout.count(); ++index) {
    QWidget* widget = layout.itemAt(index)->widget();
    if (widget != nullptr && widget->focusPolicy() != Qt::NoFocus) {
      QWidget::setTabOrder(std::exchange(last, widget), widget);
    }
    QLayout* inner = widget != nullptr ? widget->layout() : layout.itemAt(index)->layout();
    if (inner != nullptr) chain_tab_stops(*inner, last);
  }
}

// No agent has a token, and none has called.
bool is_newcomer(const gate::Controls& controls) {
  return controls.overview().recent.empty() &&
         std::ranges::all_of(controls.callers(), [](const gate::Standing& standing) {
           return standing.caller.id == gate::Caller::kLocal;
         });
}

}  // namespace

PanelWindow::PanelWindow(const Services& services, Actions& actions, bool trust_synthetic_input)
    : trust_synthetic_input_(trust_synthetic_input),
      guard_(
          *this, trust_synthetic_input,
          {.on_too_soon =
               [this] { tell("That came within a second of the panel changing or appearing. Try again."); }}),
      context_{services, actions, guard_} {
  introduce(*this, "deskgate", QAccessible::Window);
  scroll_->setWidgetResizable(true);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  message_box_->layout()->setContentsMargins(28, 10, 28, 14);
  message_box_->hide();
  message_timer_.setSingleShot(true);
  connect(&message_timer_, &QTimer::timeout, message_box_, &QWidget::hide);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(sidebar());
  layout->addWidget(column({scroll_, message_box_}, 0), 1);

  const int line = fontMetrics().height();
  setMinimumSize(QSize(48 * line, 24 * line).boundedTo(screen()->availableSize()));
  resize(QSize(58 * line, 45 * line).boundedTo(screen()->availableSize() * 0.9));
}

void PanelWindow::open(std::string_view page) {
  if (!std::exchange(was_opened_, true) && page.empty() && is_newcomer(context_.controls)) page = kSetupPage;
  const auto* named = std::ranges::find(kPages, page, &PageEntry::title);
  if (named != kPages.end() || !isVisible()) {
    const int index = named != kPages.end() ? static_cast<int>(named - kPages.begin()) : pages_->currentRow();
    index == pages_->currentRow() ? turn_to(index) : pages_->setCurrentRow(index);
    pages_->setFocus();
    // It was not the user who put this page under the pointer.
    guard_.restart();
  }
  setWindowState(windowState() & ~Qt::WindowMinimized);
  show();
  raise();
  activateWindow();
}

void PanelWindow::refresh(const gate::Overview& overview) {
  const Status status = status_of(overview);
  logo_->set(icon(status.glyph));
  status_->set(status.words);
  update_->setVisible(has_update(context_.services));
  const bool paused = overview.settings.paused;
  pause_->set({pause_label(overview.settings), gate::change::Pause{!paused}}, "All agents");
  // Or a double click on Pause all would resume.
  if (std::exchange(was_paused_, paused) != paused) guard_.restart();

  if (!refresh_page_) return;
  refresh_page_(overview);
  QWidget* last = pages_;
  for (QWidget* next : std::initializer_list<QWidget*>{update_, pause_, scroll_})
    setTabOrder(std::exchange(last, next), next);
  chain_tab_stops(*scroll_->widget()->layout(), last);
}

void PanelWindow::tell(std::string_view message) {
  message_->set(visible(message));
  message_box_->show();
  message_timer_.start(8s);
}

void PanelWindow::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Cancel) || event->keyCombination() == (Qt::CTRL | Qt::Key_W)) close();
}

// A page may hold timers and much memory.
void PanelWindow::closeEvent(QCloseEvent* /*event*/) {
  drop_page();
  message_timer_.stop();
  message_box_->hide();
}

void PanelWindow::drop_page() {
  discard(scroll_->takeWidget());
  refresh_page_ = nullptr;
}

QWidget* PanelWindow::sidebar() {
  // Or the rows are laid out without their padding.
  pages_->ensurePolished();
  for (const PageEntry& page : kPages) pages_->addItem(to_qt(page.title));
  pages_->setAccessibleName("Pages");
  pages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  pages_->setCurrentRow(0);
  connect(pages_, &QListWidget::currentRowChanged, this, &PanelWindow::turn_to);
  connect(update_, &QPushButton::clicked, [this] { open(kSetupPage); });
  for (QWidget* wide : std::initializer_list<QWidget*>{update_, pause_})
    wide->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(6, 6, 0, 0);
  heading->setSpacing(10);
  heading->addWidget(logo_);
  heading->addWidget(column({new Text("deskgate", Look::strong), status_}, 0), 1, Qt::AlignVCenter);

  auto* result = new QFrame;
  result->setProperty("look", "sidebar");
  result->setFixedWidth(13 * fontMetrics().height());
  auto* layout = new QVBoxLayout(result);
  layout->setContentsMargins(10, 12, 10, 12);
  layout->setSpacing(14);
  layout->addLayout(heading);
  layout->addWidget(pages_, 1);
  layout->addWidget(update_);
  layout->addWidget(pause_);
  return result;
}

void PanelWindow::turn_to(int index) {
  const PageEntry& entry = kPages.at(index);
  QWidget* content = column({new Text(entry.title, Look::title)}, 20);
  auto* layout = static_cast<QBoxLayout*>(content->layout());
  layout->setContentsMargins(28, 22, 28, 24);
  if (trust_synthetic_input_)
    layout->addWidget(warning_box(new Text(kTrustingSyntheticInput, Look::warning)));
  drop_page();

  Page page{context_, *layout, [this] { scroll_->verticalScrollBar()->setValue(0); }};
  context_.actions.attempt([&] { refresh_page_ = entry.build(page); });
  layout->addStretch();
  scroll_->setWidget(content);
  scroll_->setAccessibleName(to_qt(entry.title));
  context_.actions.attempt([this] { refresh(context_.controls.overview()); });
}

}  // namespace deskgate::ui
