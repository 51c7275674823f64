deskgate_library(USES base PACKAGES re2 TESTS_USE fakes)
