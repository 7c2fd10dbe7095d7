#include "cpu/pocl.hpp"

#include <cstdint>
#include <cstdlib>

namespace heddle::bench {
namespace {

// From OpenCL's cl.h.
constexpr unsigned platform_name = 0x0902;
constexpr unsigned device_max_compute_units = 0x1002;
constexpr unsigned driver_version = 0x102D;
constexpr unsigned device_extensions = 0x1030;
constexpr std::uint64_t device_type_cpu = 1 << 1;
constexpr std::uint64_t mem_use_host_ptr = 1 << 3;

template <class T>
T info(const PeerLibrary& loader, const char* function, void* object, unsigned what) {
    T value{};
    loader.checked<void*, unsigned, std::size_t, void*, void*>(function)(object, what, sizeof value, &value, nullptr);
    return value;
}

std::string text_info(const PeerLibrary& loader, const char* function, void* object, unsigned what) {
    return info<std::array<char, 8192>>(loader, function, object, what).data();
}

}  // namespace

std::optional<Pocl> Pocl::open(unsigned threads) {
    // The setting has had both names.
    for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
        setenv(name, std::to_string(threads).c_str(), 1);
    }
    const auto loader = PeerLibrary::open({"libOpenCL.so.1"});
    std::array<void*, 16> platforms{};
    if (loader) {
        loader->function<int(unsigned, void**, void*)>("clGetPlatformIDs")(platforms.size(), platforms.data(), nullptr);
    }
    for (void* platform : platforms) {
        if (platform != nullptr &&
            text_info(*loader, "clGetPlatformInfo", platform, platform_name) == "Portable Computing Language") {
            return Pocl(*loader, platform, threads);
        }
    }
    return std::nullopt;
}

template <class... Args>
void* Pocl::create(const char* function, Args... args) const {
    int status = 0;
    void* object = loader_.function<void*(Args..., int*)>(function)(args..., &status);
    if (status != 0) {
        throw std::runtime_error(fmt::format("{} failed with status {}.", function, status));
    }
    return object;
}

Pocl::Pocl(const PeerLibrary& loader, void* platform, unsigned threads) : loader_(loader) {
    void* device = nullptr;
    loader.checked<void*, std::uint64_t, unsigned, void**, void*>("clGetDeviceIDs")(platform, device_type_cpu, 1,
                                                                                    &device, nullptr);
    if (const auto units = info<unsigned>(loader, "clGetDeviceInfo", device, device_max_compute_units);
        units != threads) {
        throw std::runtime_error(fmt::format("PoCL has {} threads, and Heddle has {}.", units, threads));
    }
    version_ = text_info(loader, "clGetDeviceInfo", device, driver_version);
    const std::string extensions = text_info(loader, "clGetDeviceInfo", device, device_extensions);
    has_shuffles_ = extensions.find("cl_khr_subgroup_shuffle") != std::string::npos &&
                    extensions.find("cl_intel_required_subgroup_size") != std::string::npos;

    const char* source =
#include "embedded/kernels.cl.inc"
        ;
    context_ = create("clCreateContext", nullptr, 1U, &device, nullptr, nullptr);
    queue_ = create("clCreateCommandQueue", context_, device, std::uint64_t{0});
    program_ = create("clCreateProgramWithSource", context_, 1U, &source, nullptr);
    loader.checked<void*, unsigned, void**, const char*, void*, void*>("clBuildProgram")(
        program_, 1, &device, has_shuffles_ ? "-cl-std=CL3.0 -DWITH_SHUFFLES" : "", nullptr, nullptr);
}

std::function<void()> Pocl::launcher(const char* name, const LaunchShape& shape,
                                     const std::vector<Argument>& arguments) const {
    const std::shared_ptr<void> kernel(create("clCreateKernel", program_, name),
                                       loader_.function<int(void*)>("clReleaseKernel"));
    const auto set = loader_.checked<void*, unsigned, std::size_t, const void*>("clSetKernelArg");
    std::vector<std::shared_ptr<void>> buffers;
    for (unsigned index = 0; const Argument& argument : arguments) {
        if (argument.is_array) {
            void* buffer = create("clCreateBuffer", context_, mem_use_host_ptr, argument.bytes, argument.address);
            buffers.emplace_back(buffer, loader_.function<int(void*)>("clReleaseMemObject"));
            set(kernel.get(), index++, sizeof buffer, &buffer);
        } else {
            set(kernel.get(), index++, argument.bytes, argument.address);
        }
    }
    const std::array threads{shape.blocks[0] * shape.block[0], shape.blocks[1] * shape.block[1]};
    const auto enqueue =
        loader_.checked<void*, void*, unsigned, void*, const std::size_t*, const std::size_t*, unsigned, void*, void*>(
            "clEnqueueNDRangeKernel");
    const auto finish = loader_.checked<void*>("clFinish");
    return [kernel, buffers, threads, block = shape.block, enqueue, finish, queue = queue_] {
        enqueue(queue, kernel.get(), 2, nullptr, threads.data(), block.data(), 0, nullptr, nullptr);
        finish(queue);
    };
}

}  // namespace heddle::bench
