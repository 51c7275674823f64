deskgate_library(USES tools_commands)

add_executable(deskgate-supervisor main.cpp)
target_link_libraries(deskgate-supervisor PRIVATE procfs)
set_target_properties(deskgate-supervisor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(platform_linux_shell deskgate-supervisor)
