deskgate_library(USES http cli_clients cli_install cli_sandbox)

add_library(cli_main OBJECT main.cpp)
target_link_libraries(cli_main PUBLIC cli)

add_executable(deskgate)
target_link_libraries(deskgate PRIVATE cli_main)
set_target_properties(deskgate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
