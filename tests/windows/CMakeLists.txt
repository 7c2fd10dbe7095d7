# Built for both systems, so that their answers can be compared.
add_executable(answers answers.cpp)
target_link_libraries(answers PRIVATE Heddle::heddle)
target_compile_options(answers PRIVATE -O0)
if(NOT WIN32)
    return()
endif()

# Programs and stand-ins that test_library.py runs under Wine.
add_compile_options(-O0)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE Heddle::heddle)
target_link_options(user PRIVATE -municode)

add_executable(unloader unloader.cpp)
target_include_directories(unloader PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_library(nvcuda SHARED ../runtime/stand_in_driver.cpp)
add_library(nvml SHARED ../watching/stand_in_nvml.cpp)
foreach(stand_in IN ITEMS nvcuda nvml)
    target_include_directories(${stand_in} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(${stand_in} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins)
endforeach()
