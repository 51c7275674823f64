#include "ui/kit/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

#include "ui/kit/theme.h"

// Everything is drawn on a square of 16 units.
namespace deskgate::ui {
namespace {

QPainterPath arch(const QRectF& box) {
  QPainterPath path(box.bottomLeft());
  path.arcTo(QRectF(box.topLeft(), QSizeF(box.width(), box.width())), 180, -180);
  path.lineTo(box.bottomRight());
  return path;
}

void draw_tile(QPainter& painter, const QColor& color) {
  QLinearGradient shade(0, 0, 0, 16);
  shade.setColorAt(0, color.lighter(118));
  shade.setColorAt(1, color.darker(108));
  painter.setBrush(shade);
  painter.drawRoundedRect(QRectF(0.5, 0.5, 15, 15), 3.6, 3.6);
  painter.setBrush(Qt::white);
}

// Two doors in an arch. They stand open while an agent is at work.
void draw_gate(QPainter& painter, bool open) {
  QPainterPath gap;
  open ? gap.addPath(arch({5.7, 5.1, 4.6, 9})) : gap.addRect(QRectF(7.6, 0, 0.8, 16));
  painter.drawPath(arch({4, 3.4, 8, 9}).subtracted(gap));
}

void draw_exclamation(QPainter& painter, qreal top, qreal bottom) {
  painter.drawRoundedRect(QRectF(7.1, top, 1.8, bottom - top - 2.8), 0.9, 0.9);
  painter.drawEllipse(QPointF(8, bottom - 1), 1.05, 1.05);
}

void draw(QPainter& painter, Glyph glyph) {
  switch (glyph) {
    case Glyph::logo:
      draw_tile(painter, {0x24, 0x72, 0xd4});
      return draw_gate(painter, false);
    case Glyph::logo_active:
      draw_tile(painter, {0x1f, 0x94, 0x5c});
      return draw_gate(painter, true);
    case Glyph::logo_waiting:
      draw_tile(painter, {0xe6, 0x70, 0x00});
      return draw_exclamation(painter, 3.4, 12.6);
    case Glyph::logo_paused:
      draw_tile(painter, {0x70, 0x70, 0x7a});
      for (const qreal left : {4.9, 8.9}) painter.drawRoundedRect(QRectF(left, 4.2, 2.2, 7.6), 0.6, 0.6);
      return;
    case Glyph::warning:
      painter.setPen(QPen(colors().warning, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter.setBrush(colors().warning);
      painter.drawPolygon(QPolygonF({{8, 2.2}, {14.4, 13.5}, {1.6, 13.5}}));
      painter.setPen(Qt::NoPen);
      painter.setBrush(colors().warning_surface);
      return draw_exclamation(painter, 5.2, 12.8);
    case Glyph::lock:
      painter.strokePath(arch({5.2, 2.4, 5.6, 6}), QPen(colors().muted, 1.6));
      painter.setBrush(colors().muted);
      return painter.drawRoundedRect(QRectF(3, 7, 10, 7.5), 1.6, 1.6);
  }
}

class Engine final : public QIconEngine {
 public:
  explicit Engine(Glyph glyph) : glyph_(glyph) {}

  QIconEngine* clone() const override { return new Engine(glyph_); }

  QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return {{16, 16}, {22, 22}, {32, 32}, {64, 64}};
  }

  void paint(QPainter* painter, const QRect& box, QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->translate(box.topLeft());
    painter->scale(box.width() / 16.0, box.height() / 16.0);
    draw(*painter, glyph_);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

 private:
  Glyph glyph_;
};

}  // namespace

QIcon icon(Glyph glyph) {
  return QIcon(new Engine(glyph));
}

}  // namespace deskgate::ui
