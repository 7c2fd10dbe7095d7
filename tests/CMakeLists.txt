find_package(GTest REQUIRED)

add_library(heddle_test_support INTERFACE)
target_include_directories(heddle_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(heddle_test_support INTERFACE GTest::gmock GTest::gtest_main)
# Tests spend far longer in the compiler than running.
target_compile_options(heddle_test_support INTERFACE -O1)

# heddle_add_tests(NAME LIBRARY) makes the program test-NAME of every *_test.cpp in the current folder.
function(heddle_add_tests name library)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(test-${name} ${sources})
    target_link_libraries(test-${name} PRIVATE heddle_test_support ${library})
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
