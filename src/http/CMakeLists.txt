deskgate_library(USES mcp TESTS_USE fakes)
