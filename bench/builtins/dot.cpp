// dot on the GPU beside cuBLAS. Both read the same buffers, and both return their result to the host.
#include <bit>
#include <cmath>

#include "builtins/random.hpp"
#include "support/bench.hpp"
#include "support/peer_library.hpp"

namespace heddle::bench {
namespace {

void rows(Suite& suite) {
    const auto name_of = [](int power) { return fmt::format("GPU dot, 2^{} float32", power); };
    std::vector powers{10, 12, 14, 16, 18, 20, 28};
    std::erase_if(powers, [&](int power) { return !suite.wants(name_of(power)); });
    if (powers.empty() || !Suite::has_gpu()) {
        return;
    }
    const auto cublas = PeerLibrary::cublas();
    if (!cublas) {
        Suite::leave_out("GPU dot", "cuBLAS was not found");
        return;
    }
    const Queue queue = Device::gpu();
    const std::vector<float> x = random_values(std::uint64_t{1} << powers.back(), 1);
    const std::vector<float> y = random_values(x.size(), 2);
    const Buffer all_x(queue, x);
    const Buffer all_y(queue, y);
    queue.wait();

    void* handle = nullptr;
    cublas->checked<void**>("cublasCreate_v2")(&handle);
    const auto peer_dot = cublas->checked<void*, int, std::uint64_t, int, std::uint64_t, int, float*>("cublasSdot_v2");
    for (const int power : powers) {
        const int count = 1 << power;
        const Buffer<float> some_x = all_x.view(0, count);
        const Buffer<float> some_y = all_y.view(0, count);
        const std::uint64_t x_address = some_x.info().address;
        const std::uint64_t y_address = some_y.info().address;
        double ours = 0;
        float theirs = 0;
        const auto times = median_seconds({{[&] { ours = dot(some_x, some_y, queue); }},
                                           {[&] { peer_dot(handle, count, x_address, 1, y_address, 1, &theirs); }}},
                                          {.samples = 21, .calls = power > 20 ? 10 : 200});
        long double expected = 0;
        for (int index = 0; index < count; ++index) {
            expected += static_cast<double>(x[index]) * y[index];
        }
        suite.check(std::abs(ours - expected) < 1e-12 * expected && std::abs(theirs - expected) < 1e-3 * expected,
                    name_of(power));
        Suite::report(name_of(power), times[0], "cuBLAS", times[1], Target::speedup(power > 20 ? 0.97 : 1));
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
