deskgate_library(USES gate PACKAGES libsecret-1)
