add_library(runtime-support STATIC support.cpp)
target_include_directories(runtime-support PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(runtime-support PUBLIC heddle_test_support ${CMAKE_DL_LIBS})
heddle_embed(runtime-support kernels.cu)

heddle_add_tests(runtime "runtime-support;Heddle::heddle")
target_sources(test-runtime PRIVATE header_in_c.c)
set_target_properties(test-runtime PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
set_source_files_properties(header_in_c.c PROPERTIES COMPILE_OPTIONS -pedantic-errors SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(test-runtime PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test-runtime PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})

# The driver's declarations are checked against a toolkit's header, or that of the wheel which ./dev installs.
file(GLOB wheel_headers ${PROJECT_SOURCE_DIR}/build/nvrtc/nvidia/*/include)
find_path(HEDDLE_CUDA_INCLUDE_DIR cuda.h HINTS $ENV{CUDA_HOME}/include /usr/local/cuda/include ${wheel_headers})
if(HEDDLE_CUDA_INCLUDE_DIR)
    target_include_directories(test-runtime SYSTEM PRIVATE ${HEDDLE_CUDA_INCLUDE_DIR})
else()
    message(NOTICE "There is no cuda.h, so test-runtime will not check the driver's declarations.")
endif()

# Each is a libcuda.so.1 in a folder of its own, where only a test that asks for it will find it.
function(heddle_add_driver name source)
    add_library(${name} SHARED ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${name} PRIVATE -O1)
    set_target_properties(${name} PROPERTIES
        OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${name})
    add_dependencies(runtime-support ${name})
endfunction()
heddle_add_driver(stand-in-driver stand_in_driver.cpp)
heddle_add_driver(partial-driver partial_driver.c)
