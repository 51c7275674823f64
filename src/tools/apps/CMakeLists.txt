deskgate_library(USES gate)
