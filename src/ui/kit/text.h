#pragma once

#include <QLabel>
#include <QTextLayout>
#include <deque>
#include <string_view>

namespace deskgate::ui {

QString to_qt(std::string_view text);

// Plain text that wraps inside a word where it must, so that none of it is ever out of sight. The escapes
// that `visible` made stand out.
class Text final : public QLabel {
 public:
  enum class Look { body, strong, title, muted, small, warning, small_warning, command };

  explicit Text(std::string_view text, Look look = Look::body);

  void set(std::string_view text);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;
  int heightForWidth(int width) const override;

 private:
  struct Block {
    QTextLayout layout;
    // Painted as selections, which cost nothing while they are out of view.
    QList<QTextLayout::FormatRange> escapes;
  };

  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void prepare();
  void break_lines(int width) const;
  qsizetype add_block(qsizetype start, int width) const;

  const Look look_;
  QString shown_;
  QList<QTextLayout::FormatRange> escapes_;
  // Qt's time for one layout grows with the square of its length, so a long text is several, of whole lines.
  mutable std::deque<Block> blocks_;
  mutable int laid_out_width_ = -1;
  mutable int laid_out_height_ = 0;
};

}  // namespace deskgate::ui
