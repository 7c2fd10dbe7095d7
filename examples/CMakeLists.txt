foreach(example IN ITEMS demo saxpy)
    add_executable(heddle-${example} ${example}.cpp)
    target_link_libraries(heddle-${example} PRIVATE Heddle::heddle)
endforeach()
