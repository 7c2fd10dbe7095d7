if(WIN32)
    add_subdirectory(windows)
    return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/GoogleTest.cmake)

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
    if(TARGET heddle-cpu)
        add_dependencies(test-${name} heddle-cpu)
    endif()
    set_property(GLOBAL APPEND PROPERTY heddle_test_programs test-${name})
    # In shards, so that the longest program leaves no core idle. Each needs a report of its own.
    foreach(shard RANGE 2)
        add_test(NAME ${name}-${shard} COMMAND test-${name})
        set_tests_properties(${name}-${shard} PROPERTIES
            ENVIRONMENT "GTEST_TOTAL_SHARDS=3;GTEST_SHARD_INDEX=${shard}"
            ENVIRONMENT_MODIFICATION GTEST_OUTPUT=string_append:${name}-${shard}.xml)
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
