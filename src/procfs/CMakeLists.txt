deskgate_library(USES base)
