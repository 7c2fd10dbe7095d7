# The layout is that of the build folder, since each part finds the others by its own place: the plug-in lies beside the
# library, and the command looks in ../lib.
add_custom_target(heddle-product)
add_dependencies(heddle-product heddle)
install(TARGETS heddle EXPORT HeddleTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
foreach(target IN ITEMS heddle-cpu heddle-cudart heddle-cli heddle-cupti heddle-gdal)
    if(TARGET ${target})
        add_dependencies(heddle-product ${target})
        install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
    endif()
endforeach()
if(TARGET heddle-cli)
    set_target_properties(heddle-cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endif()
if(TARGET heddle-cudart)
    set_target_properties(heddle-cudart PROPERTIES INSTALL_RPATH $ORIGIN)
endif()
install(DIRECTORY include/heddle DESTINATION include)
install(DIRECTORY ${heddle_licence_folders} DESTINATION share/doc/heddle/licenses)

# A program that was built against one release works with every later one.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(HeddleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/heddle.pc.in heddle.pc @ONLY)
install(EXPORT HeddleTargets NAMESPACE Heddle:: DESTINATION lib/cmake/Heddle)
install(FILES cmake/HeddleConfig.cmake ${PROJECT_BINARY_DIR}/HeddleConfigVersion.cmake DESTINATION lib/cmake/Heddle)
install(FILES ${PROJECT_BINARY_DIR}/heddle.pc DESTINATION lib/pkgconfig)

# Another project's programs link only the library, which needs its plug-in when they run.
if(TARGET heddle-cpu AND NOT PROJECT_IS_TOP_LEVEL)
    add_dependencies(heddle heddle-cpu)
endif()
