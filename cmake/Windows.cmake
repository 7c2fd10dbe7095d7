# What every target needs under MinGW.
add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
# GCC spills AVX registers as if it had aligned the stack for them, which on Windows it does not.
add_compile_options(-Wa,-muse-unaligned-vector-move)
# No runtime DLL is shipped, and two builds of one source are the same file.
add_link_options(-static LINKER:--no-insert-timestamp $<$<CONFIG:Release>:-s>)
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# /usr/include also has Linux's C library, so the compiler is shown the dependencies alone.
list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/dependencies)
foreach(name IN ITEMS boost fmt nlohmann xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/dependencies/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/dependencies)
