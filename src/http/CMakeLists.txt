deskgate_library(USES mcp)
