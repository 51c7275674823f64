deskgate_library(USES tools_apps procfs PACKAGES libsystemd)
