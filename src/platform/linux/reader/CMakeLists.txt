deskgate_library(USES platform_linux_confined tools_files)
add_dependencies(platform_linux_reader deskgate-extract)

# For developers: prints what deskgate makes of a file.
add_executable(inspect main.cpp)
target_link_libraries(inspect PRIVATE platform_linux_reader)
set_target_properties(inspect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
