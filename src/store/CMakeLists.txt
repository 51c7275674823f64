deskgate_library(USES gate PACKAGES sqlite3 TESTS_USE fakes)
