# Adds the plug-in that compiles kernels for the CPU, as HEDDLE_BUILD_CPU_PLUGIN asks.
if(NOT HEDDLE_BUILD_CPU_PLUGIN)
    return()
endif()

find_program(LLVM_CONFIG llvm-config-19)
if(LLVM_CONFIG)
    execute_process(COMMAND ${LLVM_CONFIG} --libdir OUTPUT_VARIABLE llvm_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_library(CLANG_ARCHIVE libclangFrontend.a PATHS ${llvm_folder} NO_DEFAULT_PATH)
find_library(BOOST_CONTEXT_ARCHIVE libboost_context.a)
find_library(ZLIB_ARCHIVE libz.a)
find_library(ZSTD_ARCHIVE libzstd.a)

set(packages "libclang-19-dev, llvm-19-dev, libboost-context-dev, zlib1g-dev and libzstd-dev")
if(CLANG_ARCHIVE AND BOOST_CONTEXT_ARCHIVE AND ZLIB_ARCHIVE AND ZSTD_ARCHIVE)
    add_subdirectory(plugins/cpu)
elseif(HEDDLE_BUILD_CPU_PLUGIN STREQUAL "AUTO")
    message(NOTICE "Kernels will not run on the CPU: that plug-in needs what Debian calls ${packages}.")
else()
    message(FATAL_ERROR "The CPU plug-in needs what Debian calls ${packages}. "
        "Install them, or configure with -DHEDDLE_BUILD_CPU_PLUGIN=OFF.")
endif()
