deskgate_library(
  USES tools_apps
  PACKAGES xcb xcb-composite xcb-damage xcb-randr xcb-res xcb-shape xcb-shm xcb-sync xcb-xinput xcb-xkb xcb-xtest
           xkbcommon xkbcommon-x11 libturbojpeg)
