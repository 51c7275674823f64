#include "ui/kit/text.h"

#include <QFontDatabase>
#include <QPaintEvent>
#include <QPainter>
#include <QtMath>
#include <array>

#include "ui/kit/theme.h"

namespace deskgate::ui {
namespace {

constexpr QChar kEscapeOpens(u'⟨');
constexpr QChar kEscapeCloses(u'⟩');
constexpr QChar kLeftToRightOverride(0x202d);
constexpr QChar kSpaceMark(u'␣');
constexpr qreal kLeading = 2;

QFont font_for(Text::Look look) {
  QFont font;
  const qreal size = font.pointSizeF();
  if (look == Text::Look::command) font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  const bool small = look == Text::Look::small || look == Text::Look::small_warning;
  const qreal scale = look == Text::Look::title ? 1.45 : small ? 0.9 : 1;
  font.setPointSizeF(size * scale);
  font.setBold(look == Text::Look::title || look == Text::Look::strong);
  return font;
}

QList<QTextLayout::FormatRange> escapes_in(const QString& text) {
  QTextCharFormat format;
  format.setForeground(colors().warning);
  format.setBackground(colors().warning_surface);
  QList<QTextLayout::FormatRange> ranges;
  for (qsizetype end = 0;;) {
    const qsizetype start = text.indexOf(kEscapeOpens, end);
    end = start < 0 ? -1 : text.indexOf(kEscapeCloses, start);
    if (end < 0) return ranges;
    ranges.append({static_cast<int>(start), static_cast<int>(end - start + 1), format});
  }
}

}  // namespace

QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

Text::Text(std::string_view text, Look look) : look_(look) {
  constexpr std::array kLooks{"body",  "strong",  "title",         "muted",
                              "small", "warning", "small_warning", "command"};
  setProperty("look", kLooks.at(static_cast<std::size_t>(look)));
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  QSizePolicy policy = sizePolicy();
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
  setFont(font_for(look));
  setText(to_qt(text));
  prepare();
}

void Text::set(std::string_view text) {
  const QString next = to_qt(text);
  if (next == QLabel::text()) return;
  setText(next);
  prepare();
}

QSize Text::sizeHint() const {
  constexpr int kLongestLine = 200;
  const int width = fontMetrics().horizontalAdvance(text().left(kLongestLine)) + 2;
  return {width, minimumSizeHint().height()};
}

QSize Text::minimumSizeHint() const {
  return {fontMetrics().maxWidth(), fontMetrics().height()};
}

int Text::heightForWidth(int width) const {
  break_lines(width);
  return laid_out_height_;
}

void Text::paintEvent(QPaintEvent* event) {
  break_lines(width());
  QPainter painter(this);
  painter.setPen(palette().color(QPalette::Active, foregroundRole()));
  const QPoint origin(0, alignment().testFlag(Qt::AlignTop) ? 0 : (height() - laid_out_height_) / 2);
  layout_.draw(&painter, origin, {}, event->rect());
  if (look_ != Look::command) return;

  // Where a command wraps, "rm -r /tmp" and "rm -r / tmp" would look the same.
  painter.setPen(colors().muted);
  for (int index = 0; index < layout_.lineCount(); ++index) {
    const QTextLine line = layout_.lineAt(index);
    if (line.textLength() == 0 || layout_.text().at(line.textStart() + line.textLength() - 1) != ' ')
      continue;
    painter.drawText(origin + QPointF(line.naturalTextWidth(), line.y() + line.ascent()), kSpaceMark);
  }
}

void Text::changeEvent(QEvent* event) {
  QLabel::changeEvent(event);
  if (event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange) prepare();
}

void Text::prepare() {
  QString shown = text().replace('\n', QChar::LineSeparator);
  // Hebrew or Arabic letters must not reorder the words of a command.
  if (look_ == Look::command) shown.prepend(kLeftToRightOverride);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  option.setTextDirection(Qt::LeftToRight);
  layout_.setText(shown);
  layout_.setFont(font());
  layout_.setTextOption(option);
  layout_.setFormats(escapes_in(shown));
  layout_.setCacheEnabled(true);
  laid_out_width_ = -1;
}

void Text::break_lines(int width) const {
  if (std::exchange(laid_out_width_, width) == width) return;
  const int room_for_mark = look_ == Look::command ? fontMetrics().horizontalAdvance(kSpaceMark) : 0;
  QTextOption option = layout_.textOption();
  option.setAlignment(alignment() & Qt::AlignHorizontal_Mask);
  layout_.setTextOption(option);
  qreal y = 0;
  layout_.beginLayout();
  for (QTextLine line = layout_.createLine(); line.isValid(); line = layout_.createLine()) {
    line.setLineWidth(width - room_for_mark);
    line.setPosition({0, y});
    y += qCeil(line.height()) + kLeading;
  }
  layout_.endLayout();
  laid_out_height_ = qCeil(y - kLeading);
}

}  // namespace deskgate::ui
