deskgate_library(USES tools_commands)

add_executable(deskgate-supervisor main.cpp)
target_include_directories(deskgate-supervisor PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(deskgate-supervisor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(platform_linux_shell deskgate-supervisor)
