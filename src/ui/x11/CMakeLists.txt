find_package(Qt6 6.4 REQUIRED COMPONENTS Gui)
deskgate_library(USES base Qt6::Gui PACKAGES xcb xcb-record xcb-xinput)
