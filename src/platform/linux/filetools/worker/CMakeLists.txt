deskgate_library(USES tools_filetools platform_linux_confined PACKAGES libarchive libjpeg libpng libqpdf zlib)
# Without this, qpdf 11 warns of a class that it has since removed.
target_compile_definitions(platform_linux_filetools_worker PRIVATE POINTERHOLDER_TRANSITION=4)
if(platform_linux_filetools_worker_packages_libqpdf_VERSION VERSION_LESS 12)
  target_compile_options(platform_linux_filetools_worker PRIVATE
                         -include${CMAKE_CURRENT_SOURCE_DIR}/without_qpdf_json.h)
endif()

add_executable(deskgate-file-tools main.cpp)
target_link_libraries(deskgate-file-tools PRIVATE platform_linux_filetools_worker)
set_target_properties(deskgate-file-tools PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
