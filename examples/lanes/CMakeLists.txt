add_library(lanes STATIC road.cpp vehicle.cpp)
heddle_embed(lanes background.cu camera.cuh finder.cu road.cu)
target_include_directories(lanes PUBLIC ${PROJECT_SOURCE_DIR}/examples ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lanes PUBLIC Heddle::heddle)

add_executable(heddle-lanes main.cpp)
target_link_libraries(heddle-lanes PRIVATE lanes)
