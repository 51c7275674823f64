deskgate_library(USES gate PACKAGES libsystemd)
