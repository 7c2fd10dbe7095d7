file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(library ${PROJECT_SOURCE_DIR}/src)

add_library(heddle-cupti MODULE ${sources} ${library}/core/files.cpp ${library}/core/os/linux/files.cpp
    ${library}/cuda/linux/site_packages.cpp)
target_include_directories(heddle-cupti PRIVATE ${library})
target_link_libraries(heddle-cupti PRIVATE heddle_fmt Threads::Threads ${CMAKE_DL_LIBS})
# nodelete: its thread and its exit handler outlive the driver's hold on it.
target_link_options(heddle-cupti
    PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:--gc-sections)

# It enters other people's programs, which may have loaded an older C++ runtime, as conda's do.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ HEDDLE_HAS_STATIC_LIBSTDCXX)
if(HEDDLE_HAS_STATIC_LIBSTDCXX AND NOT HEDDLE_SANITIZE)
    target_link_options(heddle-cupti PRIVATE -static-libstdc++)
endif()
