find_package(Qt6 6.4 REQUIRED COMPONENTS Gui)
deskgate_library(USES platform_linux_wayland ui_stage)
# For the one call that gives a window's surface.
target_include_directories(ui_wayland SYSTEM PRIVATE ${Qt6Gui_PRIVATE_INCLUDE_DIRS})
