deskgate_library(USES tools_filetools ui_kit)
