deskgate_library(USES mcp procfs TESTS_USE fakes)
