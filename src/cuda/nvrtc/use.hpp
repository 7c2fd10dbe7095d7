#pragma once

namespace heddle::cuda {

/// Lives while a thread is inside NVRTC. A child that is forked meanwhile inherits NVRTC's locks, held for ever, so
/// there it fails.
class NvrtcUse {
public:
    NvrtcUse();
    ~NvrtcUse();
    NvrtcUse(const NvrtcUse&) = delete;
    NvrtcUse& operator=(const NvrtcUse&) = delete;

    /// Fails in such a child.
    static void require_possible();
};

}  // namespace heddle::cuda
