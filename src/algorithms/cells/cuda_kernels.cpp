#include "algorithms/cells/cuda_kernels.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "core/error.hpp"
#include "core/kernel.hpp"
#include "core/process.hpp"

namespace heddle::algorithms {
namespace {

constexpr auto common_headers = std::to_array<EmbeddedFile>({
    {
        "algorithms/cells/rules.cuh",
#include "embedded/algorithms/cells/rules.cuh.inc"
    },
    {
        "algorithms/cells/batch.cuh",
#include "embedded/algorithms/cells/batch.cuh.inc"
    },
});

std::string spelling_of(heddle_type type) {
    switch (type) {
        case HEDDLE_TYPE_FLOAT32: return "float";
        case HEDDLE_TYPE_FLOAT64: return "double";
        default: return fmt::format("{}_t", core::type_name(type));
    }
}

struct Modules {
    std::mutex mutex;
    std::map<std::tuple<core::Device*, const EmbeddedFile*, heddle_type, Defines>, std::unique_ptr<core::Module>>
        compiled;
};

core::PerProcess<Modules> all_modules;

core::Module& module_for(core::Device& device, std::span<const EmbeddedFile> files, heddle_type type,
                         const Defines& defines) {
    Modules& modules = all_modules.get();
    const std::tuple key{&device, files.data(), type, defines};
    std::unique_lock lock(modules.mutex);
    if (const auto found = modules.compiled.find(key); found != modules.compiled.end()) {
        return *found->second;
    }
    lock.unlock();
    auto module = std::make_unique<core::Module>(source_of(files, type, defines), device.compiler(), &device);
    lock.lock();
    return *modules.compiled.try_emplace(key, std::move(module)).first->second;
}

}  // namespace

core::Source source_of(std::span<const EmbeddedFile> files, heddle_type type, Defines defines) {
    defines.push_back("CELL=" + spelling_of(type));
    core::Source source{.name = std::string(files.front().name),
                        .text = std::string(files.front().text),
                        .defines = std::move(defines)};
    // A fused multiply-add would round otherwise than the CPU's loops do.
    source.flags.emplace_back("--fmad=false");
    for (const auto headers : {std::span<const EmbeddedFile>(common_headers), files.subspan(1)}) {
        for (const EmbeddedFile& header : headers) {
            source.headers.emplace_back(header.name, header.text);
        }
    }
    return source;
}

CudaKernels::CudaKernels(core::Queue& queue, std::span<const EmbeddedFile> files, heddle_type cell_type,
                         const Defines& defines)
    : queue_(queue), module_(module_for(queue.device(), files, cell_type, defines)) {}

void CudaKernels::launch_packed(std::string_view name, const core::LaunchShape& shape,
                                std::initializer_list<core::Memory*> used, void** parameters,
                                std::initializer_list<std::uint64_t> sizes) const {
    const auto kernel = module_.kernel(name);
    if (!std::ranges::equal(kernel->signature.parameters, sizes, {}, &core::Parameter::size)) {
        core::fail(HEDDLE_ERROR_INTERNAL, "The built-in kernel {} was given other arguments.", kernel->signature.text);
    }
    std::vector<core::Memory*> memory(used);
    std::erase(memory, nullptr);
    queue_.launch(*kernel->function, shape, parameters, memory, {});
}

std::shared_ptr<core::Memory> copy_of(core::Queue& queue, std::span<const std::byte> bytes) {
    auto memory = queue.allocate(bytes.size(), core::Residence::device);
    queue.upload(*memory, 0, bytes);
    return memory;
}

std::shared_ptr<core::Memory> zeroed(core::Queue& queue, std::uint64_t bytes) {
    auto memory = queue.allocate(bytes, core::Residence::device);
    constexpr std::array<std::byte, 1> zero{};
    queue.fill(*memory, 0, zero, bytes);
    return memory;
}

}  // namespace heddle::algorithms
