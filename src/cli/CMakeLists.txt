deskgate_library(USES http cli_clients)

add_executable(deskgate main.cpp)
target_link_libraries(deskgate PRIVATE cli)
set_target_properties(deskgate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
