deskgate_library(USES gate tools_masking tools_numbers)
