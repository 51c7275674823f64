add_library(fakes STATIC world.cpp)
target_include_directories(fakes PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fakes PUBLIC store)
