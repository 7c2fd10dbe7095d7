add_executable(bench-runtime runtime_bench.cpp)
target_link_libraries(bench-runtime PRIVATE heddle_bench_support)
