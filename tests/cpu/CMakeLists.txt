if(TARGET heddle-cpu)
    heddle_add_tests(cpu Heddle::heddle)
    add_dependencies(test-cpu heddle-cpu)
endif()
