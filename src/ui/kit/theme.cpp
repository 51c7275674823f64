#include "ui/kit/theme.h"

#include <QApplication>
#include <QDBusArgument>
#include <QDBusPendingCallWatcher>
#include <QDBusVariant>
#include <QFont>
#include <QIcon>
#include <QPalette>

#include "ui/kit/bus_signal.h"

namespace deskgate::ui {
namespace {

// Every text colour has a contrast of at least 4.5 to 1 on what it stands on.
constexpr Colors kLight{.window{0xf6, 0xf6, 0xf7},
                        .sidebar{0xed, 0xed, 0xf0},
                        .surface{0xff, 0xff, 0xff},
                        .line{0xde, 0xde, 0xe2},
                        .text{0x1f, 0x1f, 0x24},
                        .muted{0x62, 0x62, 0x6b},
                        .button{0xe6, 0xe6, 0xe9},
                        .hover{0xd9, 0xd9, 0xde},
                        .accent{0x1c, 0x6f, 0xd4},
                        .link{0x1a, 0x5f, 0xb4},
                        .danger{0xb5, 0x1a, 0x26},
                        .warning{0x96, 0x46, 0x00},
                        .warning_surface{0xff, 0xec, 0xd4}};
constexpr Colors kDark{.window{0x24, 0x24, 0x28},
                       .sidebar{0x2d, 0x2d, 0x32},
                       .surface{0x30, 0x30, 0x35},
                       .line{0x42, 0x42, 0x49},
                       .text{0xf4, 0xf4, 0xf6},
                       .muted{0xad, 0xad, 0xb6},
                       .button{0x41, 0x41, 0x48},
                       .hover{0x4e, 0x4e, 0x56},
                       .accent{0x24, 0x72, 0xd4},
                       .link{0x86, 0xb9, 0xf5},
                       .danger{0xff, 0x9b, 0x92},
                       .warning{0xff, 0xb8, 0x6b},
                       .warning_surface{0x46, 0x31, 0x1b}};

const Colors* current = &kLight;

// Widgets choose among these looks with the property `look`.
constexpr auto kStyleSheet = R"(
QLabel[look=muted], QLabel[look=small] { color: @muted; }
QLabel[look=warning], QLabel[look=small_warning] { color: @warning; }

QFrame[look=box] { background: @surface; border: 1px solid @line; border-radius: 10px; }
QFrame[look=warning_box] { background: @warning_surface; border-radius: 10px; }
QFrame[look=line] { background: @line; }
QFrame[look=sidebar] { background: @sidebar; border-right: 1px solid @line; }
QFrame[look=strip] { background: #1b1b1f; border: 1px solid #55555e; border-top: none; }
QFrame[look=strip] QLabel { color: white; }

QPushButton { background: @button; color: @text; border: 2px solid transparent; border-radius: 8px;
              padding: 6px 12px; font-weight: bold; outline: none; }
QPushButton:hover, QPushButton:pressed { background: @hover; }
QPushButton[look=danger] { color: @danger; }
QPushButton[look=primary] { background: @accent; color: white; }
QPushButton[look=primary]:hover, QPushButton[look=primary]:pressed { background: @accent_hover; }
QPushButton[look=link] { background: none; color: @link; padding: 2px 0; font-weight: normal; border-radius: 4px; }
QPushButton[look=choice] { background: transparent; color: @muted; padding: 4px 9px; font-weight: normal; }
QPushButton[look=choice]:hover { background: @button; color: @text; }
QPushButton[look=choice]:checked { background: @accent; color: white; }
QPushButton[look=stop] { background: #c4222e; color: white; border: none; border-radius: 4px; padding: 2px 10px; }
QPushButton[look=stop]:hover { background: #a51d27; }
QPushButton:focus { border-color: @link; }
QPushButton[look=primary]:focus, QPushButton:checked:focus { border-color: @text; }
QPushButton:disabled { color: @faded_text; }
QPushButton[look=primary]:disabled { background: @faded_accent; color: #b0ffffff; }

QFrame[look=sidebar] QPushButton:!hover { background: @hover; }

QListWidget { background: transparent; border: none; outline: none; }
QListWidget::item { color: @text; padding: 6px 8px; margin: 1px 0; border: 2px solid transparent; border-radius: 8px; }
QListWidget::item:hover { background: @button; }
QListWidget::item:selected { background: @hover; }
QListWidget::item:selected:focus { background: @accent; color: white; }

QScrollArea { border: none; }
QScrollBar:vertical { background: transparent; width: 12px; margin: 4px 3px; }
QScrollBar::handle:vertical { background: @faded_text; border-radius: 3px; min-height: 32px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

void apply(const Colors& scheme) {
  current = &scheme;
  QPalette palette(scheme.text, scheme.button, scheme.hover, scheme.line, scheme.line, scheme.text,
                   scheme.text, scheme.surface, scheme.window);
  palette.setColor(QPalette::Highlight, scheme.accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, scheme.muted);
  QApplication::setPalette(palette);

  // A name that begins another comes after it.
  const std::initializer_list<std::pair<const char*, QColor>> names{
      {"@warning_surface", scheme.warning_surface},
      {"@accent_hover", scheme.accent.darker(115)},
      {"@faded_accent", faded(scheme.accent)},
      {"@faded_text", faded(scheme.text)},
      {"@sidebar", scheme.sidebar},
      {"@surface", scheme.surface},
      {"@line", scheme.line},
      {"@text", scheme.text},
      {"@muted", scheme.muted},
      {"@button", scheme.button},
      {"@hover", scheme.hover},
      {"@accent", scheme.accent},
      {"@link", scheme.link},
      {"@danger", scheme.danger},
      {"@warning", scheme.warning}};
  QString sheet = kStyleSheet;
  for (const auto& [name, color] : names) sheet.replace(name, color.name(QColor::HexArgb));
  qApp->setStyleSheet(sheet);
}

void use_font(QFont font) {
  // Qt's own default is smaller than any desktop's.
  font.setPointSizeF(std::max(font.pointSizeF(), 10.0));
  QApplication::setFont(font);
}

// As in "Noto Sans 11".
QFont font_named(const QString& name) {
  QFont font(name.section(' ', 0, -2).remove(','));
  font.setPointSizeF(std::max(name.section(' ', -1).toDouble(), 1.0));
  return font;
}

// What the desktop's portal says of its look.
class Preferences {
 public:
  static inline const QString kAppearance = "org.freedesktop.appearance";
  static inline const QString kGtk = "org.gnome.desktop.interface";

  void take(const QString& group, const QString& key, const QVariant& value) {
    if (group == kAppearance && key == "color-scheme") scheme_ = static_cast<Scheme>(value.toUInt());
    if (group != kGtk || QApplication::desktopSettingsAware()) return;
    if (key == "gtk-theme") dark_theme_ = value.toString().contains("dark", Qt::CaseInsensitive);
    if (key == "icon-theme") QIcon::setThemeName(value.toString());
    if (key == "font-name") use_font(font_named(value.toString()));
  }

  const Colors& colors() const {
    return scheme_ == Scheme::dark || (scheme_ != Scheme::light && dark_theme_) ? kDark : kLight;
  }

 private:
  enum class Scheme : unsigned { any, dark, light };

  Scheme scheme_ = Scheme::any;
  bool dark_theme_ = QApplication::palette().window().color().lightnessF() < 0.5F;
};

}  // namespace

QColor faded(QColor color) {
  color.setAlphaF(0.45F);
  return color;
}

const Colors& colors() {
  return *current;
}

void prepare_theme() {
  // Qt reads KDE's settings itself. For other desktops' it would load GTK, and take 60 MB more.
  QApplication::setDesktopSettingsAware(qEnvironmentVariableIsSet("KDE_SESSION_VERSION"));
}

void follow_desktop_theme() {
  const auto preferences = std::make_shared<Preferences>();
  QApplication::setStyle("Fusion");
  QIcon::setFallbackThemeName("Adwaita");
  use_font(QApplication::font());
  apply(preferences->colors());

  const QString settings = "org.freedesktop.portal.Settings";
  const QDBusConnection bus = QDBusConnection::sessionBus();
  new BusSignal(qApp, bus, {.interface = settings, .name = "SettingChanged"},
                [preferences](const QVariantList& change) {
                  preferences->take(change.value(0).toString(), change.value(1).toString(),
                                    change.value(2).value<QDBusVariant>().variant());
                  if (&preferences->colors() != current) apply(preferences->colors());
                });

  // A portal can take many seconds to start, so nothing waits for it.
  auto read = QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop",
                                             "/org/freedesktop/portal/desktop", settings, "ReadAll");
  read << QStringList{Preferences::kAppearance, Preferences::kGtk};
  auto* pending = new QDBusPendingCallWatcher(bus.asyncCall(read), qApp);
  QObject::connect(pending, &QDBusPendingCallWatcher::finished, [pending, preferences] {
    pending->deleteLater();
    if (pending->reply().signature() != "a{sa{sv}}") return;
    const auto groups = qdbus_cast<QMap<QString, QVariantMap>>(pending->reply().arguments().value(0));
    for (const auto& [group, values] : groups.asKeyValueRange()) {
      for (const auto& [key, value] : values.asKeyValueRange()) preferences->take(group, key, value);
    }
    apply(preferences->colors());
  });
}

}  // namespace deskgate::ui
