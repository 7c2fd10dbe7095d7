#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <optional>

#include "support/peer_library.hpp"
#include "support/scratch_folder.hpp"

namespace heddle::bench {

/// loops.cpp, built now, since a bundle runs on another processor than the one that made it. Empty if that fails.
inline std::optional<PeerLibrary> native_loops() {
    // With libgomp's usual spin, a short loop takes 8 ms whenever two of its threads share a core.
    setenv("GOMP_SPINCOUNT", "3000", 0);
    const ScratchFolder folder;
    std::ofstream(folder.path() + "/loops.cpp") <<
#include "embedded/loops.cpp.inc"
        ;
#ifdef __x86_64__
    constexpr const char* widest = "-mprefer-vector-width=512";
#else
    constexpr const char* widest = "";
#endif
    // glibc offers its vector expf only under -ffast-math. To link with that would flush the process's subnormals.
    const std::string command = fmt::format(
        "cd '{}' && ${{CXX:-c++}} -O3 -march=native {} -ffast-math -fopenmp -fPIC -c loops.cpp && "
        "${{CXX:-c++}} -shared -fopenmp loops.o -o loops.so -lm",
        folder.path(), widest);
    return std::system(command.c_str()) == 0 ? PeerLibrary::open({(folder.path() + "/loops.so").c_str()})
                                             : std::nullopt;
}

}  // namespace heddle::bench
