foreach(name IN ITEMS auto default dot)
    add_executable(bench-${name} ${name}.cpp)
    target_link_libraries(bench-${name} PRIVATE heddle_bench_support)
endforeach()
