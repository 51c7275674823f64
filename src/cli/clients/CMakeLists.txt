deskgate_library(USES http TESTS_USE fakes)
