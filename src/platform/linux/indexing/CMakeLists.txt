deskgate_library(USES store tools_files PACKAGES glib-2.0)
