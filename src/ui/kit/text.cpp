#include "ui/kit/text.h"

#include <QFontDatabase>
#include <QPaintEvent>
#include <QPainter>
#include <QtMath>
#include <algorithm>
#include <array>

#include "ui/kit/theme.h"

namespace deskgate::ui {
namespace {

constexpr QChar kEscapeOpens(u'⟨');
constexpr QChar kEscapeCloses(u'⟩');
constexpr QChar kLeftToRightOverride(0x202d);
constexpr QChar kSpaceMark(u'␣');
constexpr int kLeading = 2;
constexpr qsizetype kBlockLength = 1'000;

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

// Those that reach into the part from `start` to `end`, counted from `origin`.
QList<QTextLayout::FormatRange> ranges_in(const QList<QTextLayout::FormatRange>& all, qsizetype start,
                                          qsizetype end, qsizetype origin) {
  QList<QTextLayout::FormatRange> ranges;
  auto range =
      std::ranges::partition_point(all, [&](const auto& one) { return one.start + one.length <= start; });
  for (; range != all.end() && range->start < end; ++range) {
    const qsizetype first = std::max<qsizetype>(range->start, start);
    const qsizetype last = std::min<qsizetype>(range->start + range->length, end);
    ranges.append({static_cast<int>(first - origin), static_cast<int>(last - first), range->format});
  }
  return ranges;
}

// Where a command wraps, "rm -r /tmp" and "rm -r / tmp" would look the same.
void mark_spaces(QPainter& painter, const QTextLayout& block, QPointF origin) {
  painter.setPen(colors().muted);
  for (int index = 0; index < block.lineCount(); ++index) {
    const QTextLine line = block.lineAt(index);
    if (line.textLength() == 0 || block.text().at(line.textStart() + line.textLength() - 1) != ' ') continue;
    painter.drawText(origin + QPointF(line.naturalTextWidth(), line.y() + line.ascent()), kSpaceMark);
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
  const QPoint origin(0, alignment().testFlag(Qt::AlignTop) ? 0 : (height() - laid_out_height_) / 2);
  for (const auto& [block, escapes] : blocks_) {
    if (!block.boundingRect().translated(origin).adjusted(0, 0, width(), 0).intersects(event->rect()))
      continue;
    painter.setPen(palette().color(QPalette::Active, foregroundRole()));
    block.draw(&painter, origin, escapes, event->rect());
    if (look_ == Look::command) mark_spaces(painter, block, origin);
  }
}

void Text::changeEvent(QEvent* event) {
  QLabel::changeEvent(event);
  if (event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange) prepare();
}

void Text::prepare() {
  shown_ = text().replace('\n', QChar::LineSeparator);
  escapes_ = escapes_in(shown_);
  laid_out_width_ = -1;
}

void Text::break_lines(int width) const {
  if (std::exchange(laid_out_width_, width) == width) return;
  const int room_for_mark = look_ == Look::command ? fontMetrics().horizontalAdvance(kSpaceMark) : 0;
  blocks_.clear();
  laid_out_height_ = -kLeading;
  qsizetype start = 0;
  do {
    start = add_block(start, width - room_for_mark);
  } while (start < shown_.size());
}

// Lays out the lines that follow `start`, and returns where they end.
qsizetype Text::add_block(qsizetype start, int width) const {
  // Hebrew or Arabic letters must not reorder the words of a command.
  const QString opening = look_ == Look::command ? QString(kLeftToRightOverride) : QString();
  const qsizetype origin = start - opening.size();
  // It looks further than it goes, so that its last line ends where it would in the whole text.
  const qsizetype end = std::min(start + (2 * kBlockLength), shown_.size());
  QTextOption option(alignment() & Qt::AlignHorizontal_Mask);
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  option.setTextDirection(Qt::LeftToRight);
  QTextLayout& block = blocks_.emplace_back().layout;
  block.setText(opening + shown_.sliced(start, end - start));
  block.setFont(font());
  block.setTextOption(option);
  block.setCacheEnabled(true);

  block.beginLayout();
  qsizetype reached = start;
  while (end == shown_.size() || reached < start + kBlockLength) {
    QTextLine line = block.createLine();
    if (!line.isValid()) break;
    line.setLineWidth(width);
    line.setPosition(QPoint(0, laid_out_height_ + kLeading));
    laid_out_height_ += kLeading + qCeil(line.height());
    reached = origin + line.textStart() + line.textLength();
  }
  block.endLayout();
  blocks_.back().escapes = ranges_in(escapes_, start, reached, origin);
  return reached;
}

}  // namespace deskgate::ui
