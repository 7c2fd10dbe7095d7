# The layout is that of the build folder, since each part finds the others by its own place: the plug-in lies beside the
# library, and the command looks in ../lib.
add_custom_target(heddle-product)
foreach(target IN ITEMS heddle heddle-cpu heddle-cli heddle-cupti heddle-gdal)
    if(TARGET ${target})
        add_dependencies(heddle-product ${target})
        install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
    endif()
endforeach()
if(TARGET heddle-cli)
    set_target_properties(heddle-cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endif()
install(DIRECTORY include/heddle DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/heddle)
