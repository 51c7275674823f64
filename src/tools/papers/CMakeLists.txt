deskgate_library(USES api tools_numbers)
