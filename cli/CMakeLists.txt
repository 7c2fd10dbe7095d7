find_package(CLI11 REQUIRED)

add_library(heddle-cli-settings INTERFACE)
target_include_directories(heddle-cli-settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/plugins)
target_include_directories(heddle-cli-settings SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_link_libraries(heddle-cli-settings
    INTERFACE heddle CLI11::CLI11 heddle_fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# These run once, and would take longer to optimise than they will ever run.
set(unhurried command_line.cpp options.cpp commands/devices.cpp commands/doctor.cpp commands/install_nvrtc.cpp
    commands/compile.cpp commands/plan.cpp commands/run.cpp commands/trace.cpp commands/watch.cpp commands/scenario.cpp
    scenario/file.cpp scenario/json_place.cpp scenario/report.cpp tuning/choice_report.cpp
    zoning/destinations.cpp zoning/doubts.cpp zoning/grids.cpp zoning/report.cpp zoning/report_json.cpp)
add_library(heddle-cli-unhurried OBJECT ${unhurried})
heddle_embed(heddle-cli-unhurried commands/doctor.cu)
target_compile_options(heddle-cli-unhurried PRIVATE -O0)
target_link_libraries(heddle-cli-unhurried PRIVATE heddle-cli-settings)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp commands/*.cpp formats/*.cpp
    launching/*.cpp preview/*.cpp scenario/*.cpp support/*.cpp tables/*.cpp tracing/*.cpp tuning/*.cpp zoning/*.cpp)
list(REMOVE_ITEM sources ${unhurried})
add_executable(heddle-cli ${sources})
target_link_libraries(heddle-cli PRIVATE heddle-cli-settings heddle-cli-unhurried)
set_target_properties(heddle-cli PROPERTIES OUTPUT_NAME heddle)
# Its figures must not depend on whether the processor has a fused multiply-add.
target_compile_options(heddle-cli PRIVATE -ffp-contract=off)

# GDAL and its many libraries are slow to load and may be absent, so only this module links them.
find_package(GDAL 3.5)
if(GDAL_FOUND)
    file(GLOB gdal_sources CONFIGURE_DEPENDS gdal/*.cpp)
    add_library(heddle-gdal MODULE ${gdal_sources} support/decimal_marks.cpp)
    target_include_directories(heddle-gdal PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(heddle-gdal PRIVATE GDAL::GDAL heddle_fmt)
    add_dependencies(heddle-cli heddle-gdal)
else()
    message(STATUS "Without GDAL, the heddle command will read and write only .npy and CSV files")
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples)
