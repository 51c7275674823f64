add_executable(reference EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(reference PRIVATE api)
set_target_properties(reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
