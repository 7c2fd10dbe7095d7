add_executable(bench-partitions partitions.cpp)
target_link_libraries(bench-partitions PRIVATE heddle_bench_support)
heddle_embed(bench-partitions kernels.cu)

add_executable(bench-lanes lanes.cpp)
target_link_libraries(bench-lanes PRIVATE heddle_bench_support lanes)
