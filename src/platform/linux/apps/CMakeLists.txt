deskgate_library(USES tools_apps PACKAGES gio-unix-2.0)
