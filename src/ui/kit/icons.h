// deskgate's own icons, drawn so that they are sharp at any scale and need no icon theme.
#pragma once

#include <QIcon>

namespace deskgate::ui {

enum class Glyph { logo, logo_waiting, logo_active, logo_paused, warning, lock };

QIcon icon(Glyph glyph);

}  // namespace deskgate::ui
