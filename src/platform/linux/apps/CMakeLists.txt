deskgate_library(USES procfs tools_apps PACKAGES gio-unix-2.0)
