deskgate_library(USES ui_card)
