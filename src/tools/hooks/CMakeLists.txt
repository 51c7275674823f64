deskgate_library(USES gate tools_masking TESTS_USE fakes)
