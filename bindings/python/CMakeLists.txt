# The extension module, and what a wheel installs beside it. By itself, this takes a built library from HEDDLE_PREFIX.
cmake_minimum_required(VERSION 3.25)
project(HeddlePython LANGUAGES CXX)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

if(PROJECT_IS_TOP_LEVEL)
    get_filename_component(library ${HEDDLE_PREFIX}/lib/libheddle.so.1 REALPATH)
    add_library(heddle SHARED IMPORTED)
    set_target_properties(heddle PROPERTIES IMPORTED_LOCATION ${HEDDLE_PREFIX}/lib/libheddle.so.1
        IMPORTED_SONAME libheddle.so.1)
    install(PROGRAMS ${library} DESTINATION heddle/lib RENAME libheddle.so.1 COMPONENT python)
    foreach(part IN ITEMS cpu cupti gdal)
        install(PROGRAMS ${HEDDLE_PREFIX}/lib/libheddle-${part}.so DESTINATION heddle/lib COMPONENT python OPTIONAL)
    endforeach()
    install(PROGRAMS ${HEDDLE_PREFIX}/bin/heddle DESTINATION heddle/bin COMPONENT python)
    set(heddle_licence_folders ${HEDDLE_PREFIX}/share/doc/heddle/licenses/)
else()
    # A wheel has no links, so the file's name must be the one that it is loaded by.
    set_target_properties(heddle PROPERTIES VERSION 1)
    foreach(target IN ITEMS heddle heddle-cpu heddle-cupti heddle-gdal heddle-cli)
        if(TARGET ${target})
            install(TARGETS ${target} RUNTIME DESTINATION heddle/bin COMPONENT python
                LIBRARY DESTINATION heddle/lib COMPONENT python NAMELINK_SKIP)
        endif()
    endforeach()
endif()

if(SKBUILD)
    file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
    install(FILES ${nanobind_licence} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME nanobind.txt COMPONENT python)
    install(DIRECTORY ${heddle_licence_folders} DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT python)
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
target_compile_features(_native PRIVATE cxx_std_20)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers)
target_include_directories(_native PRIVATE ../../include)
target_link_libraries(_native PRIVATE heddle)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib BUILD_WITH_INSTALL_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/heddle)
install(TARGETS _native DESTINATION heddle COMPONENT python)
