#include "programs.hpp"

#include "allocations.hpp"

namespace heddle::cudart {

void Programs::add(Program& program, const void* stand_in, const char* symbol) {
    const std::scoped_lock lock(mutex_);
    entries_.try_emplace(stand_in, Entry{.program = &program, .symbol = symbol});
}

void Programs::remove(const Program& program) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& item) {
        const Entry& entry = item.second;
        if (entry.program == &program) {
            immortal<Allocations>().remove(entry.variable.data(), Allocations::Kind::variable);
        }
        return entry.program == &program;
    });
}

void Programs::unload_all() {
    const std::scoped_lock lock(mutex_);
    for (auto& [stand_in, entry] : entries_) {
        entry = {.program = entry.program, .symbol = entry.symbol};
        entry.program->module.reset();
    }
}

Programs::Entry& Programs::loaded(const void* stand_in, cudaError_t if_unknown) {
    const auto found = entries_.find(stand_in);
    require(found != entries_.end(), if_unknown);
    if (Program& program = *found->second.program; program.module == nullptr) {
        heddle_module* module = nullptr;
        require_loudly(heddle_module_load(program.image, &module), cudaErrorInvalidKernelImage);
        program.module.reset(module);
    }
    return found->second;
}

std::shared_ptr<const Programs::Kernel> Programs::kernel(const void* stand_in) {
    constexpr cudaError_t unknown = cudaErrorInvalidDeviceFunction;
    const std::scoped_lock lock(mutex_);
    Entry& entry = loaded(stand_in, unknown);
    if (entry.kernel == nullptr) {
        const auto kernel = std::make_shared<Kernel>();
        heddle_kernel* handle = nullptr;
        require_loudly(heddle_module_get_kernel(entry.program->module.get(), entry.symbol, &handle), unknown);
        kernel->handle.reset(handle);
        heddle_kernel_info info{.size = sizeof info};
        require_loudly(heddle_kernel_get_info(handle, &info), unknown);
        for (std::uint64_t index = 0; index < info.parameter_count; ++index) {
            heddle_parameter_info parameter{.size = sizeof parameter};
            require_loudly(heddle_kernel_get_parameter(handle, index, &parameter), unknown);
            kernel->parameter_sizes.push_back(parameter.element_size);
        }
        entry.kernel = kernel;
    }
    return entry.kernel;
}

std::span<std::byte> Programs::variable(const void* stand_in) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = loaded(stand_in, cudaErrorInvalidSymbol);
    if (entry.variable.empty()) {
        heddle_buffer* buffer = nullptr;
        require_loudly(heddle_module_get_variable(entry.program->module.get(), entry.symbol, &buffer),
                       cudaErrorInvalidSymbol);
        entry.variable = immortal<Allocations>().add(Buffer(buffer), Allocations::Kind::variable);
    }
    return entry.variable;
}

}  // namespace heddle::cudart
