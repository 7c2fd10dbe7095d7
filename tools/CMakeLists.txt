# ./dev lint loads this into clang-tidy, which supplies Clang's symbols.
add_library(tidy-scope MODULE EXCLUDE_FROM_ALL tidy_scope.cpp)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_includes OUTPUT_STRIP_TRAILING_WHITESPACE)
target_include_directories(tidy-scope SYSTEM PRIVATE ${llvm_includes})
target_compile_options(tidy-scope PRIVATE -O0)
set_target_properties(tidy-scope PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
