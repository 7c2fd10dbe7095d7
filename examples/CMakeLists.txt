foreach(example IN ITEMS demo plans saxpy)
    add_executable(heddle-${example} ${example}.cpp)
    target_link_libraries(heddle-${example} PRIVATE Heddle::heddle)
endforeach()

# This one calls NVIDIA's libraries itself, so it alone needs a toolkit.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublasLt)
    add_executable(heddle-cublaslt cublaslt.cpp)
    target_link_libraries(heddle-cublaslt PRIVATE Heddle::heddle CUDA::cublasLt CUDA::cudart)
endif()
