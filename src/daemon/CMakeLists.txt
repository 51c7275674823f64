deskgate_library(
  USES store
       cli_install
       platform_linux_apps
       platform_linux_atspi
       platform_linux_clock
       platform_linux_disk
       platform_linux_docker
       platform_linux_filetools
       platform_linux_indexing
       platform_linux_polkit
       platform_linux_proc
       platform_linux_reader
       platform_linux_recordings
       platform_linux_secrets
       platform_linux_shell
       platform_linux_wayland_gnome
       platform_linux_wayland_kde
       platform_linux_wayland_sway
       platform_linux_web
       platform_linux_x11
       tools_files
       tools_hooks
       tools_numbers
       tools_rules
       tools_servers
  PACKAGES tomlplusplus
  TESTS_USE fakes)

add_executable(deskgated main.cpp)
target_link_libraries(deskgated PRIVATE daemon http terminal ui)
set_target_properties(deskgated PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
