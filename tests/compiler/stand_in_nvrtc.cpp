// An NVRTC for tests of the search. Its version is in its file's name, as in libnvrtc.so.12.7, and it compiles nothing.
// It lists sm_77, which no real one does, so a search for that passes over whatever the machine has installed.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

namespace {

constexpr int internal_error = 11;
constexpr char stem[] = "libnvrtc.so.";

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int nvrtcVersion(int* major, int* minor) {
    Dl_info info{};
    const char* name = dladdr(stem, &info) != 0 ? std::strstr(info.dli_fname, stem) : nullptr;
    if (name == nullptr) {
        return internal_error;
    }
    char* dot = nullptr;
    *major = static_cast<int>(std::strtol(name + std::strlen(stem), &dot, 10));
    *minor = static_cast<int>(std::strtol(dot + 1, nullptr, 10));
    return 0;
}

int nvrtcGetNumSupportedArchs(int* count) {
    *count = 2;
    return 0;
}

int nvrtcGetSupportedArchs(int* architectures) {
    architectures[0] = 75;
    architectures[1] = 77;
    return 0;
}

const char* nvrtcGetErrorString(int /*result*/) {
    return "THE_STAND_IN";
}

#define FAILS(name)            \
    int name() {               \
        return internal_error; \
    }
FAILS(nvrtcCreateProgram)
FAILS(nvrtcDestroyProgram)
FAILS(nvrtcAddNameExpression)
FAILS(nvrtcCompileProgram)
FAILS(nvrtcGetLoweredName)
FAILS(nvrtcGetProgramLogSize)
FAILS(nvrtcGetProgramLog)
FAILS(nvrtcGetPTXSize)
FAILS(nvrtcGetPTX)
FAILS(nvrtcGetCUBINSize)
FAILS(nvrtcGetCUBIN)
}
#pragma GCC visibility pop
