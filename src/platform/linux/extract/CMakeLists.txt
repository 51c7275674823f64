deskgate_library(USES platform_linux_confined PACKAGES gmime-3.0 icu-i18n libarchive libxml-2.0 re2)

add_executable(deskgate-extract main.cpp)
target_link_libraries(deskgate-extract PRIVATE platform_linux_extract)
set_target_properties(deskgate-extract PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
