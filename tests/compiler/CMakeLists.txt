heddle_add_tests(compiler heddle_internal)

add_library(stand-in-nvrtc MODULE stand_in_nvrtc.cpp)
target_link_libraries(stand-in-nvrtc PRIVATE ${CMAKE_DL_LIBS})
# The tests copy both libraries into folders of their own.
add_dependencies(test-compiler stand-in-nvrtc heddle)
