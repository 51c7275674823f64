deskgate_library(USES cli_clients cli_sandbox setup)
