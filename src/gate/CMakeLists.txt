deskgate_library(USES api TESTS_USE fakes)
