# Compiles each folder as one file, so that its headers are parsed, and their templates made, only once.
function(heddle_join_sources target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    get_target_property(base ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    # The macros of windows.h stay out of other files.
    list(FILTER sources EXCLUDE REGEX "(^|/)windows[/.]")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    # These would be about files that only this joins.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow>
        $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

get_property(programs GLOBAL PROPERTY heddle_test_programs)
foreach(target IN LISTS programs ITEMS heddle_internal heddle-cli heddle-cli-unhurried)
    if(TARGET ${target})
        heddle_join_sources(${target})
    endif()
endforeach()
