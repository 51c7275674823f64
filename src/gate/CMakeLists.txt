deskgate_library(USES api)
