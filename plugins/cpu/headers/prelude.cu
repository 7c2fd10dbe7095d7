// What the build precompiles. A main file cannot be a system header.
#include <prelude.cuh>
#include <probe.cuh>
