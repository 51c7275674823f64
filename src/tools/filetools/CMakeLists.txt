deskgate_library(USES gate tools_numbers TESTS_USE fakes)
