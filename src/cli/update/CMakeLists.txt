deskgate_library(USES cli_install platform_linux_web)

set(DESKGATE_RELEASE_URL "" CACHE STRING "The web folder that holds the newest release")
set(DESKGATE_RELEASE_KEY "" CACHE STRING "The minisign public key that signs releases")

function(add_updater name url key)
  add_executable(${name} ${ARGN} main.cpp)
  target_link_libraries(${name} PRIVATE cli_update)
  target_compile_definitions(${name} PRIVATE DESKGATE_RELEASE_URL="${url}" DESKGATE_RELEASE_KEY="${key}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# It is the only program that would ask for updates, so a build without it makes no request.
if(DESKGATE_RELEASE_URL OR DESKGATE_RELEASE_KEY)
  string(LENGTH "${DESKGATE_RELEASE_KEY}" length)
  if(NOT DESKGATE_RELEASE_URL MATCHES "^https?://." OR NOT DESKGATE_RELEASE_KEY MATCHES "^RW[A-Za-z0-9+/]+$"
     OR NOT length EQUAL 56)
    message(FATAL_ERROR "Updates need DESKGATE_RELEASE_URL, an http or https address, and DESKGATE_RELEASE_KEY, "
                        "the second line of minisign.pub.")
  endif()
  add_updater(deskgate-update ${DESKGATE_RELEASE_URL} ${DESKGATE_RELEASE_KEY})
endif()

# Nothing installs this one. Its key is the one whose seed is all zeros, so that tests can sign for it.
add_updater(deskgate-update-for-tests http://127.0.0.1:7711/latest
            RWQAAAAAAAAAADtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop EXCLUDE_FROM_ALL)
