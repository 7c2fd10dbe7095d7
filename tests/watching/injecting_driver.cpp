// A driver that loads an injection library as NVIDIA's does, and describes two GPUs: an H200 and an Orin.
#include <dlfcn.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace {

constexpr int not_initialised = 3;
std::atomic<bool> is_initialised = false;

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) {
    if (const char* path = std::getenv("CUDA_INJECTION64_PATH")) {
        void* library = dlopen(path, RTLD_NOW);
        if (library == nullptr || reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))() != 1) {
            std::abort();
        }
    }
    is_initialised = true;
    return 0;
}

int cuDriverGetVersion(int* version) {
    const char* chosen = std::getenv("STAND_IN_DRIVER_VERSION");
    *version = chosen != nullptr ? std::atoi(chosen) : 13000;
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = 2;
    return is_initialised ? 0 : not_initialised;
}

int cuDeviceGet(int* device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
    std::snprintf(name, size, "%s", device == 0 ? "Stand-in H200" : "Stand-in Orin");
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const std::map<int, std::array<int, 2>> values{{75, {9, 8}},           {76, {0, 7}},       {16, {132, 8}},
                                                   {39, {2048, 1536}},     {106, {32, 16}},    {82, {65536, 65536}},
                                                   {81, {233472, 167936}}, {111, {1024, 1024}}};
    *value = values.at(attribute).at(device);
    return 0;
}
}
