file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle-cudart SHARED ${sources})
target_include_directories(heddle-cudart SYSTEM PRIVATE ../cpu/headers/host)
target_link_libraries(heddle-cudart PRIVATE heddle)
target_link_options(heddle-cudart PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--no-undefined)
