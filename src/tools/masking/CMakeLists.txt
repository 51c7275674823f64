deskgate_library(USES base PACKAGES re2)
