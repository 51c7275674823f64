find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets)
deskgate_library(USES gate ui_stage Qt6::DBus Qt6::Widgets)
qt_wrap_cpp(moc_sources bus_signal.h)
target_sources(ui_kit PRIVATE ${moc_sources})
