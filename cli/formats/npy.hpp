// NumPy's .npy files, format versions 1 to 3.
#pragma once

#include "formats/host_array.hpp"
#include "support/outputs.hpp"

namespace heddle::cli {

/// Maps the file, and copies only what is in another order. Complex numbers and records come as structs.
HostArray read_npy(const Path& path);

void write_npy(Outputs& outputs, const Path& path, const HostArray& array);
/// All but the elements, which the caller appends. `array` needs no memory.
void write_npy_header(Outputs& outputs, const Path& path, const HostArray& array);

}  // namespace heddle::cli
