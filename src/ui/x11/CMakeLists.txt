deskgate_library(USES ui_stage PACKAGES xcb xcb-record xcb-xinput)
