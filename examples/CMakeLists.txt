add_executable(heddle-demo demo.cpp)
target_link_libraries(heddle-demo PRIVATE Heddle::heddle)
