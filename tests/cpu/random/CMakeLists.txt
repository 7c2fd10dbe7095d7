heddle_add_tests(cpu-random Heddle::heddle)
target_sources(test-cpu-random PRIVATE control.cpp effects.cpp grammar.cpp kernel.cpp writer.cpp)
target_link_libraries(test-cpu-random PRIVATE heddle_fmt)
heddle_embed(test-cpu-random prelude.cuh)
