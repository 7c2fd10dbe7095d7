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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} headers/*)
foreach(header IN LISTS headers)
    string(APPEND header_table "{\"${header}\",\n#include \"embedded/${header}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT header_table.inc CONTENT "${header_table}")

# Linked statically and exporting one name, so that it lives beside any other Clang in the process.
add_library(heddle-cpu MODULE ${sources})
heddle_embed(heddle-cpu ${headers})
target_include_directories(heddle-cpu PRIVATE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_include_directories(heddle-cpu SYSTEM PRIVATE ${llvm_includes})
target_compile_definitions(heddle-cpu PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
# LLVM's own headers set off false warnings when inlined, and its speed is in its archives.
file(GLOB_RECURSE compiler_sources compiler/*.cpp check/compiler/*.cpp vector/*.cpp)
set_source_files_properties(${compiler_sources} PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(heddle-cpu PRIVATE $<LINK_GROUP:RESCAN,${archives}> ${BOOST_CONTEXT_ARCHIVE} Boost::headers
    heddle_fmt ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE} Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(heddle-cpu PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--gc-sections LINKER:--no-undefined LINKER:-z,nodelete)
