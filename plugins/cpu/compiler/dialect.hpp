// Where the CUDA that NVRTC takes differs from Clang's.
#pragma once

namespace clang {
class CompilerInstance;
}  // namespace clang

namespace heddle::cpu::plugin {

/// Whether a source is a whole program, as nvcc takes it, or only kernels.
enum class HostCode { refused, allowed };

/// Drops Clang's errors for what NVRTC lets pass, and adds errors for what the CPU cannot do. Call it once there
/// is a preprocessor.
void follow_nvrtc(clang::CompilerInstance& clang, HostCode host_code);

}  // namespace heddle::cpu::plugin
