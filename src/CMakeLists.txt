find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
# A folder or a file that is named after a system is built for that one alone.
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "(^|/)linux[/.]")
else()
    list(FILTER sources EXCLUDE REGEX "(^|/)windows[/.]")
endif()
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.cuh)

# An archive, so that tests of the inside can link what the shared library hides.
add_library(heddle_internal STATIC ${sources})
heddle_embed(heddle_internal ${device_sources})
target_include_directories(heddle_internal PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(heddle_internal SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_compile_definitions(heddle_internal PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}" XXH_INLINE_ALL)
# A fused multiply-add rounds once, so results would depend on the processor.
target_compile_options(heddle_internal PRIVATE -ffp-contract=off)
target_link_libraries(heddle_internal
    PUBLIC heddle_fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS}
    PRIVATE Boost::headers)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(heddle SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(Heddle::heddle ALIAS heddle)
target_include_directories(heddle PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(heddle INTERFACE cxx_std_20)
target_link_libraries(heddle PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,heddle_internal>)
target_link_options(heddle PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(WIN32)
    target_link_libraries(heddle_internal PRIVATE winmm)
    # The file says why.
    set(widen _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    set_source_files_properties(core/os/windows/utf8_paths.cpp PROPERTIES
        COMPILE_DEFINITIONS HEDDLE_WIDEN_SYMBOL="${widen}")
    target_link_options(heddle PRIVATE LINKER:--wrap=${widen})
else()
    # Pooled threads and the fork handler outlive a dlclose.
    target_link_options(heddle PRIVATE LINKER:-z,nodelete)
endif()
set_target_properties(heddle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
