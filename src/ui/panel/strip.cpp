#include "ui/panel/strip.h"

#include <QApplication>
#include <QScreen>

#include "base/text.h"
#include "ui/kit/icons.h"
#include "ui/stage/stage.h"

namespace deskgate::ui {

Strip::Strip(Actions& actions)
    : QFrame(nullptr, Qt::Window | Qt::BypassWindowManagerHint | Qt::WindowDoesNotAcceptFocus),
      actions_(actions) {
  introduce(*this, "Agent at work", QAccessible::Window);
  setProperty("look", "strip");
  setAttribute(Qt::WA_ShowWithoutActivating);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(7, 1, 3, 2);
  layout->setSpacing(2);
}

void Strip::refresh(const gate::Overview& overview) {
  // The panel has the rest. Many sessions must not be a way to cover the screen.
  constexpr std::size_t kMostLines = 4;
  constexpr std::size_t kLongestName = 42;
  std::map<std::string, Line> before = std::exchange(lines_, {});
  for (const gate::Overview::Live& session : overview.sessions) {
    if (session.app.empty() || lines_.size() == kMostLines) continue;
    auto kept = before.extract(session.id);
    const Line line = lines_[session.id] = kept ? kept.mapped() : add_line(session.id);
    line.words->setText(to_qt(fmt::format("{} is using {}", shorten(visible(session.caller), kLongestName),
                                          shorten(session.app, kLongestName))));
  }
  for (const auto& [session, line] : before) discard(line.widget);
  if (lines_.empty()) return hide();
  place();
  if (!isVisible()) Stage::current().show_above(*this, Stage::Place::top_edge);
}

Strip::Line Strip::add_line(const std::string& session) {
  const Line line{new QWidget, new QLabel};
  line.words->setTextFormat(Qt::PlainText);
  QPushButton* stop = button("Stop", "stop");
  connect(stop, &QPushButton::clicked, this,
          [this, session] { actions_.attempt([&] { actions_.controls().stop(session); }); });

  auto* row = new QHBoxLayout(line.widget);
  row->setContentsMargins({});
  row->setSpacing(8);
  row->addWidget(new Picture(icon(Glyph::logo_active), 16));
  row->addWidget(line.words, 1);
  row->addWidget(stop);
  layout()->addWidget(line.widget);
  line.widget->show();
  return line;
}

void Strip::place() {
  ensurePolished();
  layout()->activate();
  const QRect screen = QApplication::primaryScreen()->geometry();
  const QSize size = sizeHint();
  setGeometry({{screen.center().x() - size.width() / 2, screen.top()}, size});
}

}  // namespace deskgate::ui
