find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
deskgate_library(USES base Qt6::Widgets)
target_compile_definitions(ui_stage PUBLIC QT_NO_KEYWORDS)
