#pragma once

#include <QLabel>
#include <QTextLayout>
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
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void prepare();
  void break_lines(int width) const;

  const Look look_;
  mutable QTextLayout layout_;
  mutable int laid_out_width_ = -1;
  mutable int laid_out_height_ = 0;
};

}  // namespace deskgate::ui
