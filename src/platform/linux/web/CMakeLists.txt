deskgate_library(USES tools_keys PACKAGES libcurl)
