# A toolchain file for 64-bit Arm Linux, with Debian's cross compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# Else GCC notes each function whose calling convention it mended in release 10.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)

# Libraries must be Arm's. Heddle uses only the headers of its dependencies, so this machine's serve, and the compiler
# looks in /usr/include after its own folders.
set(CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
# Debian keeps fmt's description with this machine's libraries.
file(GLOB host_packages /usr/lib/*/cmake/fmt)
list(APPEND CMAKE_PREFIX_PATH ${host_packages})
