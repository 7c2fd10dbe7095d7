# Parsing other projects' headers is nearly half of a small file's compile, so the large targets share that work.
set(standard_headers <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory>
    <mutex> <optional> <set> <span> <string> <thread> <vector>)

target_precompile_headers(heddle_internal PRIVATE ${standard_headers} <fmt/format.h>)

if(TARGET heddle-cli)
    set(command_headers ${standard_headers} <fmt/format.h> <heddle/heddle.hpp>)
    target_precompile_headers(heddle-cli PRIVATE ${command_headers})
    target_precompile_headers(heddle-cli-unhurried PRIVATE ${command_headers} <nlohmann/json.hpp>)
endif()

if(TARGET heddle-cpu)
    target_precompile_headers(heddle-cpu PRIVATE ${standard_headers} <fmt/format.h> <llvm/Analysis/LoopInfo.h>
        <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
endif()

if(TARGET heddle_test_support)
    # A program, so that its flags are those of the tests.
    file(CONFIGURE OUTPUT tests/empty.cpp CONTENT "")
    add_executable(headers-of-tests ${PROJECT_BINARY_DIR}/tests/empty.cpp)
    set_target_properties(headers-of-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(headers-of-tests PRIVATE heddle_test_support)
    target_precompile_headers(headers-of-tests PRIVATE ${standard_headers} <gmock/gmock.h>)
    get_property(programs GLOBAL PROPERTY heddle_test_programs)
    foreach(program IN LISTS programs)
        target_precompile_headers(${program} REUSE_FROM headers-of-tests)
    endforeach()
endif()
