deskgate_library(USES ui_kit)
