enable_language(C)
deskgate_library(USES base PACKAGES wayland-client)

pkg_get_variable(scanner wayland-scanner wayland_scanner)
pkg_get_variable(standard wayland-protocols pkgdatadir)
foreach(xml ${CMAKE_CURRENT_SOURCE_DIR}/protocols.xml ${standard}/stable/viewporter/viewporter.xml
            ${standard}/staging/ext-idle-notify/ext-idle-notify-v1.xml)
  cmake_path(GET xml STEM name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/wayland-${name})
  # While configuring, so that the linter finds the headers before anything is built.
  execute_process(COMMAND ${scanner} client-header ${xml} ${stem}.h.new COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${scanner} private-code ${xml} ${stem}.c.new COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${stem}.h.new ${stem}.h ONLY_IF_DIFFERENT)
  file(COPY_FILE ${stem}.c.new ${stem}.c ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${xml})
  target_sources(platform_linux_wayland_client PRIVATE ${stem}.c)
endforeach()
target_include_directories(platform_linux_wayland_client SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
