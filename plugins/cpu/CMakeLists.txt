function(ask_llvm variable)
    execute_process(COMMAND ${LLVM_CONFIG} --link-static ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm(llvm_includes --includedir)
ask_llvm(llvm_archives --libnames native passes runtimedyld executionengine coverage option frontendopenmp frontendhlsl
    frontenddriver lto windowsdriver)
list(FILTER llvm_archives EXCLUDE REGEX Polly)
foreach(part IN ITEMS CodeGen Frontend Driver Serialization Parse Sema APINotes Edit Analysis ASTMatchers AST Lex Support
        Basic)
    list(APPEND clang_archives libclang${part}.a)
endforeach()
set(archives ${clang_archives} ${llvm_archives})
list(TRANSFORM archives PREPEND ${llvm_folder}/)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} headers/*)
foreach(header IN LISTS headers)
    string(APPEND header_table "{\"${header}\",\n#include \"embedded/${header}.inc\"\n},\n")
endforeach()
set(probe ../../src/core/source/probe.cuh)
string(APPEND header_table "{\"headers/probe.cuh\",\n#include \"embedded/${probe}.inc\"\n},\n")
file(CONFIGURE OUTPUT header_table.inc CONTENT "${header_table}")

add_library(heddle-clang INTERFACE)
target_include_directories(heddle-clang INTERFACE .)
target_include_directories(heddle-clang SYSTEM INTERFACE ${llvm_includes})
target_link_libraries(heddle-clang INTERFACE $<LINK_GROUP:RESCAN,${archives}> ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE}
    Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(heddle-clang INTERFACE LINKER:--gc-sections)

# LLVM's own headers set off false warnings when inlined, and its speed is in its archives.
file(GLOB_RECURSE compiler_sources compiler/*.cpp program/*.cpp check/compiler/*.cpp vector/*.cpp)
set_source_files_properties(${compiler_sources} PROPERTIES COMPILE_OPTIONS -O1)

# A sanitizer would only make the build fail on Clang's leaks.
add_library(heddle-invocation OBJECT compiler/invocation.cpp)
heddle_embed(heddle-invocation ${headers} ${probe})
target_compile_options(heddle-invocation PRIVATE -fno-sanitize=all)
target_link_libraries(heddle-invocation PRIVATE heddle-clang)
add_executable(precompile-prelude precompile/main.cpp)
set_target_properties(precompile-prelude PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(precompile-prelude PRIVATE -O1 -fno-access-control -fno-sanitize=all)
target_link_options(precompile-prelude PRIVATE -fno-sanitize=all -s)
target_link_libraries(precompile-prelude PRIVATE heddle-invocation heddle-clang)
foreach(year IN ITEMS 14 17 20)
    set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude-${year}.pch)
    add_custom_command(OUTPUT ${prelude} COMMAND precompile-prelude ${year} ${prelude} DEPENDS precompile-prelude VERBATIM)
    set_property(SOURCE compiler/prelude.cpp APPEND PROPERTY OBJECT_DEPENDS ${prelude})
endforeach()
set_property(SOURCE compiler/prelude.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources compiler/invocation.cpp precompile/main.cpp)

# Linked statically and exporting one name, so that it lives beside any other Clang in the process.
add_library(heddle-cpu MODULE ${sources})
target_include_directories(heddle-cpu PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(heddle-cpu PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(heddle-cpu PRIVATE heddle-invocation heddle-clang ${BOOST_CONTEXT_ARCHIVE} Boost::headers heddle_fmt)
target_link_options(heddle-cpu PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--no-undefined LINKER:-z,nodelete
    # For compiler/dialect.cpp.
    LINKER:--wrap=_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)

# Opening the plug-in is most of a cache hit's time, and relocations are most of that.
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--fatal-warnings,-z,pack-relative-relocs HEDDLE_CAN_PACK_RELOCATIONS)
if(HEDDLE_CAN_PACK_RELOCATIONS)
    target_link_options(heddle-cpu PRIVATE LINKER:-z,pack-relative-relocs)
endif()
