heddle_add_tests(watching heddle_internal)
target_include_directories(test-watching PRIVATE ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/cli)

# Declarations are checked against a toolkit's headers, or those of the wheels which ./dev installs. Setting
# HEDDLE_CUPTI_INCLUDE_DIR checks another release.
file(GLOB wheel_headers ${PROJECT_SOURCE_DIR}/build/nvrtc/nvidia/*/include)
set(toolkits $ENV{CUDA_HOME} /usr/local/cuda)
foreach(header IN ITEMS cupti cuda nvml)
    string(TOUPPER HEDDLE_${header}_INCLUDE_DIR folder)
    find_path(${folder} ${header}.h HINTS ${toolkits} ${wheel_headers} PATH_SUFFIXES include extras/CUPTI/include)
    if(${folder})
        target_include_directories(test-watching SYSTEM PRIVATE ${${folder}})
    else()
        message(NOTICE "There is no ${header}.h, so test-watching will not check what Heddle declares of it.")
    endif()
endforeach()

# The tests of the command and of the bindings load these.
add_custom_target(stand-ins)
add_dependencies(stand-ins stand-in-driver stand-in-nvrtc)
function(heddle_add_stand_in name source library version)
    add_library(${name} SHARED ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${name} PRIVATE -O1)
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET default
        OUTPUT_NAME ${library} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${name})
    add_dependencies(stand-ins ${name})
endfunction()
heddle_add_stand_in(stand-in-cupti stand_in_cupti.cpp cupti 13)
heddle_add_stand_in(stand-in-nvml stand_in_nvml.cpp nvidia-ml 1)
heddle_add_stand_in(injecting-driver injecting_driver.cpp cuda 1)
