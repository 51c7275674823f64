deskgate_library(USES ui_card ui_panel ui_wayland ui_x11)
