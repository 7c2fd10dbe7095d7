add_library(heddle_bench_support INTERFACE)
target_include_directories(heddle_bench_support INTERFACE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(heddle_bench_support INTERFACE Heddle::heddle heddle_fmt ${CMAKE_DL_LIBS})
