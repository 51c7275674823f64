deskgate_library(USES tools_apps procfs PACKAGES glib-2.0 libsystemd)
