deskgate_library(USES ui_card ui_panel)
