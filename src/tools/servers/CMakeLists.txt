deskgate_library(USES mcp tools_commands tools_keys TESTS_USE fakes)
