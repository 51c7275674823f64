deskgate_library(USES Boost::json Threads::Threads PACKAGES fmt icu-uc libsodium)
target_compile_definitions(base PRIVATE DESKGATE_VERSION="${PROJECT_VERSION}")
