add_library(cli_static OBJECT EXCLUDE_FROM_ALL fmt.cpp)

# The same objects as `deskgate`, for containers. The libraries are named as files, since their targets would
# bring shared libraries along.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_executable(deskgate-static $<TARGET_OBJECTS:cli_main> $<TARGET_OBJECTS:cli_static>)
  target_compile_options(cli_static PRIVATE -fkeep-inline-functions -ffunction-sections -fno-inline)
  target_link_options(deskgate-static PRIVATE -static -s LINKER:--gc-sections)
  foreach(library cli cli_install cli_sandbox cli_clients setup http procfs mcp gate api base)
    target_link_libraries(deskgate-static PRIVATE $<TARGET_FILE:${library}>)
  endforeach()
  add_dependencies(deskgate-static cli)
  target_link_libraries(deskgate-static PRIVATE Boost::json sodium icuuc icudata)
  set_target_properties(deskgate-static PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  # Loading shared libraries would take half the time until `deskgate mcp` first answers, so it loads only libc.
  target_sources(deskgate PRIVATE $<TARGET_OBJECTS:cli_static>)
  target_link_options(deskgate PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  target_link_libraries(deskgate PRIVATE cli :libsodium.a)
endif()
