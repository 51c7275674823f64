deskgate_library(USES http setup TESTS_USE fakes)
