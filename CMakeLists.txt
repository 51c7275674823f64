cmake_minimum_required(VERSION 3.25)
project(deskgate VERSION 0.1.0 LANGUAGES CXX)

option(DESKGATE_TESTS "Build the unit tests" OFF)
option(DESKGATE_FUZZ "Link the targets in tests/fuzz with libFuzzer" OFF)
option(DESKGATE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${DESKGATE_WERROR})

# Designated initializers leave fields out on purpose. GCC 12 reports overlaps that are not there
# inside std::string.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> -fstack-protector-strong)
# With GCC 12's library, Clang blames whoever calls std::stable_sort for what that uses inside.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(LINKER:--as-needed LINKER:-z,relro,-z,now)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS json CONFIG)
if(DESKGATE_TESTS)
  enable_testing()
  add_custom_target(unit_tests)
  find_package(GTest REQUIRED)
  # Line counts are differences of counters, so one lost update between threads can make a line look missed.
  add_compile_options(-fprofile-update=atomic)
endif()

include(cmake/folders.cmake)
deskgate_add_folders(src)
add_subdirectory(packaging)
if(DESKGATE_TESTS)
  add_subdirectory(tests/fakes)
  add_subdirectory(tests/fuzz)
endif()
