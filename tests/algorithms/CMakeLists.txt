heddle_add_tests(algorithms heddle_internal)
target_sources(test-algorithms PRIVATE references.cpp rows.cpp)
target_link_libraries(test-algorithms PRIVATE Boost::headers)
# The references round as the library does.
target_compile_options(test-algorithms PRIVATE -ffp-contract=off)
if(TARGET heddle-cpu)
    target_sources(test-algorithms PRIVATE portable_kernels.cpp)
    add_dependencies(test-algorithms heddle-cpu)
endif()
