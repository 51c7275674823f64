deskgate_library(USES platform_linux_wayland PACKAGES gio-2.0)
