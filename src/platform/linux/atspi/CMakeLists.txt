deskgate_library(USES tools_apps PACKAGES libsystemd)
