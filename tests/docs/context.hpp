// What the C++ fragments of the docs take for granted. Each becomes a member function of a struct that has this base.
#pragma once

#include <algorithm>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <numeric>
#include <thread>
#include <vector>

inline std::vector<float> counting(std::size_t count) {
    std::vector<float> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0.F);
    return numbers;
}

struct Context {
    static constexpr std::size_t n = 64;
    static constexpr std::uint64_t step = n;
    static constexpr std::uint64_t cell_count = 4 * step;
    static constexpr const char* source = R"(
        template <class T, int unroll> __global__ void scale(T* x, int n) { if (threadIdx.x < n) x[threadIdx.x] = 2; }
        __global__ void copy(const float* from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }
        __global__ void add(const float* x, float* y, int n) { if (threadIdx.x < n) y[threadIdx.x] += x[threadIdx.x]; })";

    heddle::Device device = heddle::Device::cpu();
    heddle::Device gpu = heddle::Device::gpu();  // The stand-in's.
    heddle::Kernel blur = device.compile(source).kernel("copy");
    heddle::Kernel sharpen = device.compile(source).kernel("copy");
    heddle::Kernel kernel = device.compile(source).kernel("add");
    heddle::Kernel saxpy = gpu.compile_file(STAND_IN_KERNELS).kernel("saxpy");
    heddle::Grid grid{1, n};
    heddle::Buffer<float> input{device, n};
    std::vector<float> x = counting(n), y = x, cells = x, keys = x, elevation = x, yields = counting(3 * n);
    std::vector<std::uint8_t> mask = std::vector<std::uint8_t>(n, 1);
    std::function<void(std::size_t)> sort = [this](std::size_t) { std::ranges::sort(keys); };
    heddle::Frame detect = [](const heddle::Queue&, std::uint64_t) {};
    heddle::Frame update_map = detect;

    heddle::Stack read_chunk(std::uint64_t /*first*/) const { return {{{cells, 1}}}; }
};
