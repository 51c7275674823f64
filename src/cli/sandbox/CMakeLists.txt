deskgate_library(USES cli_clients TESTS_USE fakes)
