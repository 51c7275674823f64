deskgate_library(USES gate TESTS_USE fakes)
