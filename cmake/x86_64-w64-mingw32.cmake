# A toolchain file for 64-bit Windows, with Debian's MinGW. Its other flavour, win32, has no std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
# Heddle uses only the headers of its dependencies, so this machine's serve. Debian keeps the descriptions of these two
# with its libraries.
file(GLOB host_packages /usr/lib/*/cmake/fmt /usr/lib/*/cmake/Boost-*)
list(APPEND CMAKE_PREFIX_PATH /usr ${host_packages})
