find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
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
target_include_directories(heddle PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(heddle INTERFACE cxx_std_20)
target_link_libraries(heddle PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,heddle_internal>)
# nodelete: pooled threads and the fork handler outlive a dlclose.
target_link_options(heddle PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(heddle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
