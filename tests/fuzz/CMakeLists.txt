# The other builds would spend a minute each on the command's sources, and the fuzzer has its own sanitizers.
if(CMAKE_CROSSCOMPILING OR HEDDLE_SANITIZE MATCHES "^(address,undefined|thread)$")
    return()
endif()

set(parsers support/decimal_marks formats/gdal_module formats/host_array formats/npy formats/python_literal
    scenario/file scenario/json_place support/console support/numbers support/os support/processes support/outputs
    tables/csv tables/fields tables/header tables/rows tables/table tables/table_file tables/totals)
list(TRANSFORM parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/cli/\\0.cpp)
add_library(fuzz-targets STATIC targets.cpp library_targets.cpp command_targets.cpp ${parsers})
target_include_directories(fuzz-targets PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(fuzz-targets PRIVATE HEDDLE_STORED_FOLDER="${PROJECT_SOURCE_DIR}/tests/promises/stored/0.1.0")
target_link_libraries(fuzz-targets PUBLIC heddle_internal)

if(HEDDLE_SANITIZE MATCHES fuzzer)
    add_executable(heddle-fuzz fuzzer.cpp)
    target_link_libraries(heddle-fuzz PRIVATE fuzz-targets)
    target_link_options(heddle-fuzz PRIVATE -fsanitize=fuzzer)
    target_compile_options(heddle-fuzz PRIVATE -fvisibility=default)
else()
    target_compile_options(fuzz-targets PRIVATE -O0)
    target_sources(fuzz-targets PRIVATE fuzzer.cpp)  # So that it is compiled and linted.
    heddle_add_tests(fuzz fuzz-targets)
endif()
