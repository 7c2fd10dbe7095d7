// Pageable transfers beside cudaMemcpy, and a checked launch beside cuLaunchKernel.
#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <vector>

#include "support/bench.hpp"
#include "support/peer_library.hpp"

namespace heddle::bench {
namespace {

void transfers(Suite& suite, const PeerLibrary& cudart, const std::string& size, std::size_t bytes, Target target) {
    const std::string upload = fmt::format("upload {}, pageable", size);
    const std::string download = fmt::format("download {}, pageable", size);
    if (!suite.wants(upload) && !suite.wants(download)) {
        return;
    }
    constexpr int to_device = 1;
    constexpr int to_host = 2;
    const auto copy = cudart.checked<void*, const void*, std::size_t, int>("cudaMemcpy");
    const auto synchronise = cudart.checked<>("cudaDeviceSynchronize");
    const Sampling sampling{.samples = bytes > (std::size_t{100} << 20) ? 9 : 51};

    std::vector<std::uint64_t> source(bytes / sizeof(std::uint64_t));
    std::vector<std::uint64_t> back(source.size());
    std::ranges::generate(source, std::mt19937_64());
    const Queue queue = Device::gpu();
    const Buffer<std::uint64_t> buffer(queue, source);
    auto* const there = std::bit_cast<void*>(buffer.info().address);
    queue.wait();

    if (suite.wants(upload)) {
        const auto clear = [&] {
            buffer.fill(0);
            queue.wait();
        };
        const auto verify = [&] {
            copy(back.data(), there, bytes, to_host);
            suite.check(back == source, upload);
        };
        // Both return before the last bytes arrive, so both wait.
        const auto ours = [&] {
            buffer.upload(source);
            queue.wait();
        };
        const auto peer = [&] {
            copy(there, source.data(), bytes, to_device);
            synchronise();
        };
        const auto times = median_seconds({{ours, clear, verify}, {peer, clear, verify}}, sampling);
        Suite::report(upload, times[0], "cudaMemcpy", times[1], target);
    }
    if (suite.wants(download)) {
        const auto clear = [&] { std::ranges::fill(back, 0); };
        const auto verify = [&] { suite.check(back == source, download); };
        const auto times = median_seconds({{[&] { buffer.download(back); }, clear, verify},
                                           {[&] { copy(back.data(), there, bytes, to_host); }, clear, verify}},
                                          sampling);
        Suite::report(download, times[0], "cudaMemcpy", times[1], target);
    }
}

constexpr const char* kernel_source = R"(
__global__ void add(float a, const float* x, float* y, int n) { y[n] += a * x[n]; }
)";

// The same kernel for the peer, which has no compiler but the driver's.
constexpr const char* kernel_ptx = R"(
.version 7.0
.target sm_52
.address_size 64
.visible .entry add(.param .f32 a, .param .u64 x, .param .u64 y, .param .u32 n) {
    .reg .f32 %a, %from, %to;
    .reg .u64 %x, %y;
    .reg .u32 %n;
    ld.param.f32 %a, [a];
    ld.param.u64 %x, [x];
    ld.param.u64 %y, [y];
    ld.param.u32 %n, [n];
    mad.wide.u32 %x, %n, 4, %x;
    mad.wide.u32 %y, %n, 4, %y;
    ld.global.f32 %from, [%x];
    ld.global.f32 %to, [%y];
    fma.rn.f32 %to, %a, %from, %to;
    st.global.f32 [%y], %to;
    ret;
}
)";

/// The time to queue one launch. The peer's context is current throughout; for Heddle none is, as in most programs.
void launches(Suite& suite, const PeerLibrary& driver) {
    constexpr const char* work = "checked launch, four arguments";
    if (!suite.wants(work)) {
        return;
    }
    const Device device = Device::gpu();
    const Queue queue = device.queue();
    const Kernel kernel = device.compile(kernel_source).kernel("add");
    const Buffer<float> x(queue, std::array{1.F});
    const Buffer<float> y(queue, std::array{0.F});
    queue.wait();

    const auto set_current = driver.checked<void*>("cuCtxSetCurrent");
    const auto synchronise = driver.checked<void*>("cuStreamSynchronize");
    const auto launch =
        driver.checked<void*, int, int, int, int, int, int, int, void*, void**, void**>("cuLaunchKernel");
    void* context = nullptr;
    void* module = nullptr;
    void* function = nullptr;
    void* stream = nullptr;
    driver.checked<void**, int>("cuDevicePrimaryCtxRetain")(&context, 0);
    set_current(context);
    driver.checked<void**, const char*>("cuModuleLoadData")(&module, kernel_ptx);
    driver.checked<void**, void*, const char*>("cuModuleGetFunction")(&function, module, "add");
    driver.checked<void**, unsigned>("cuStreamCreate")(&stream, 1);
    float a = 1;
    int n = 0;
    std::array addresses{x.info().address, y.info().address};
    std::array<void*, 4> parameters{&a, addresses.data(), &addresses[1], &n};

    // Few enough in a row that the driver's queue never fills.
    const Sampling sampling{.samples = 301, .calls = 200, .warm_ups = 10};
    const auto times = median_seconds(
        {{[&] { kernel.launch(Grid(1, 1), a, x, y, n); }, [&] { set_current(nullptr); }, [&] { queue.wait(); }},
         {[&] { launch(function, 1, 1, 1, 1, 1, 1, 0, stream, parameters.data(), nullptr); },
          [&] { set_current(context); }, [&] { synchronise(stream); }}},
        sampling);
    const int total = 2 * (sampling.samples + sampling.warm_ups) * sampling.calls;
    suite.check(y.download().front() == static_cast<float>(total), work);
    Suite::report(work, times[0], "cuLaunchKernel", times[1], Target::overhead(1e-6));
}

void rows(Suite& suite) {
    if (!Suite::has_gpu()) {
        return;
    }
    launches(suite, PeerLibrary::driver().value());
    if (const auto cudart = PeerLibrary::cudart()) {
        transfers(suite, *cudart, "1 GiB", std::size_t{1} << 30, Target::speedup(3));
        transfers(suite, *cudart, "32 MiB", std::size_t{32} << 20, {});
        transfers(suite, *cudart, "4 MiB", std::size_t{4} << 20, {});
        transfers(suite, *cudart, "1 MiB", std::size_t{1} << 20, {});
        transfers(suite, *cudart, "4 KiB", std::size_t{4} << 10, {});
    } else {
        Suite::leave_out("the transfers", "there is no CUDA runtime library to compare with");
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
