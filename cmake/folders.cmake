# One target a folder: src/tools/apps is the library tools_apps, and its *_test.cpp files are the
# program tools_apps_test.

# Adds every folder below `root` that has a CMakeLists.txt.
function(deskgate_add_folders root)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${root}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# deskgate_library([USES target...] [PACKAGES pkg-config-name...] [TESTS_USE target...])
# A main.cpp is left for the folder's own add_executable.
function(deskgate_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;PACKAGES;TESTS_USE")
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" name ${name})

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PUBLIC ${arg_USES})
  if(arg_PACKAGES)
    pkg_check_modules(${name}_packages REQUIRED IMPORTED_TARGET GLOBAL ${arg_PACKAGES})
    target_link_libraries(${name} PUBLIC PkgConfig::${name}_packages)
  endif()

  if(DESKGATE_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name}_test PRIVATE ${name} ${arg_TESTS_USE} GTest::gmock_main)
    add_dependencies(unit_tests ${name}_test)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endfunction()
