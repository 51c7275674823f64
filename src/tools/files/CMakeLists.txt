deskgate_library(USES gate tools_papers TESTS_USE fakes)
