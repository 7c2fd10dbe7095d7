if(NOT TARGET heddle-cpu)
    return()
endif()

add_executable(bench-cpu-kernels kernels_bench.cpp pocl.cpp)
heddle_embed(bench-cpu-kernels kernels.cl kernels.cu loops.cpp)
add_executable(bench-cpu-compile compile_bench.cpp)
heddle_embed(bench-cpu-compile small.cu)
foreach(program IN ITEMS bench-cpu-kernels bench-cpu-compile)
    target_link_libraries(${program} PRIVATE heddle_bench_support)
    add_dependencies(${program} heddle-cpu)
endforeach()

# For the warnings and the linter alone: the benchmark compiles its own copy.
add_library(heddle_bench_loops OBJECT loops.cpp)
target_compile_options(heddle_bench_loops PRIVATE -fopenmp)
