// Where the CUDA that NVRTC takes differs from Clang's.
#pragma once

namespace clang {
class CompilerInstance;
}  // namespace clang

namespace heddle::cpu::plugin {

/// Drops Clang's errors for what NVRTC lets pass, and adds errors for what the CPU cannot do. Call it once there
/// is a preprocessor.
void follow_nvrtc(clang::CompilerInstance& clang);

}  // namespace heddle::cpu::plugin
