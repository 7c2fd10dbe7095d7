// The entry point that runs a kernel.
#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/values.hpp"

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_launch(heddle_kernel* kernel, const heddle_launch_options* options, const heddle_value* arguments,
                            uint64_t argument_count) {
    return guarded([&] {
        const core::Kernel& known = *required(kernel, "heddle_launch: kernel").kernel;
        core::check_argument_count(known.signature, argument_count);
        const Arguments read(arguments, argument_count, [&] { return known.signature; });
        core::launch(known, read_request(options), read.values());
    });
}
