deskgate_library(USES platform_linux_wayland_client platform_linux_x11 procfs
                 PACKAGES glib-2.0 libsystemd pixman-1 re2 xkbcommon)

# What runs inside a compositor lies beside the daemon, in desktops/.
file(GLOB parts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.js)
foreach(part IN LISTS parts)
  configure_file(${part} ${PROJECT_BINARY_DIR}/desktops/${part} COPYONLY)
endforeach()
