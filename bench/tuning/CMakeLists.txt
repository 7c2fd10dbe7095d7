add_executable(bench-replay replay.cpp)
target_link_libraries(bench-replay PRIVATE heddle_bench_support)
heddle_embed(bench-replay replay.cu)
