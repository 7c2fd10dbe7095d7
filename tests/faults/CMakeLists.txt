# The jobs need the CPU's compiler, and ThreadSanitizer must keep its own allocator.
if(CMAKE_CROSSCOMPILING OR HEDDLE_SANITIZE MATCHES "thread|fuzzer")
    return()
endif()

add_library(jobs STATIC jobs.cpp)
target_link_libraries(jobs PUBLIC runtime-support)

heddle_add_tests(faults "jobs;heddle_internal")
target_sources(test-faults PRIVATE injection.cpp)
set_source_files_properties(injection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(test-faults PRIVATE LINKER:--wrap=malloc,--wrap=dlopen,--wrap=dlsym)

if(NOT HEDDLE_SANITIZE)
    add_executable(heddle-soak soak.cpp)
    target_link_libraries(heddle-soak PRIVATE jobs Heddle::heddle heddle_fmt)
endif()
