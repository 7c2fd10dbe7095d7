add_executable(bench-partitions partitions.cpp)
target_link_libraries(bench-partitions PRIVATE heddle_bench_support)
heddle_embed(bench-partitions kernels.cu)
