#include "tuning/kernel/kernel_contest.hpp"

#include <algorithm>

#include "core/host_arrays.hpp"
#include "core/trace/trace.hpp"

namespace heddle::tuning {

KernelContest::KernelContest(const Space& space, Builds& builds, core::Queue& queue, const core::ShapeRequest& shape,
                             std::span<const core::Value> arguments, std::optional<double> tolerance)
    : space_(space),
      builds_(builds),
      queue_(queue),
      shape_(shape),
      given_(arguments),
      is_kept_(arguments.size()),
      outputs_(tolerance) {}

core::LaunchRequest KernelContest::request_for(std::size_t index) const {
    return {.queue = &queue_, .shape = space_.shape(index).applied_to(shape_)};
}

void KernelContest::prepare(std::size_t index) {
    core::LaunchRequest request = request_for(index);
    request.only_prepare = true;
    core::launch(*builds_.get(index).kernel, request, given_);
}

void KernelContest::stage() {
    constexpr std::uint64_t widest_access = 16;
    std::vector<core::Value> staged(given_.begin(), given_.end());
    std::vector<std::size_t> on_host;
    core::HostArrays host_arrays;
    for (std::size_t index = 0; index < staged.size(); ++index) {
        const core::Array& array = staged[index].array;
        if (staged[index].kind != HEDDLE_VALUE_ARRAY) {
            continue;
        }
        if (array.buffer != nullptr) {
            array.buffer->queue->wait();
            continue;
        }
        on_host.push_back(index);
        host_arrays.add({.host = {array.host, array.bytes()}, .alignment = widest_access, .argument = index});
    }
    // An array that an overlap leaves less aligned than it needs has been refused in prepare().
    host_arrays.lay_out();
    std::vector<std::uint64_t> addresses(staged.size());
    host_arrays.copy_in(queue_, addresses, false);
    for (const std::size_t index : on_host) {
        core::Array& array = staged[index].array;
        const auto [memory, offset] = host_arrays.copy_of(index);
        array.buffer = &copies_.emplace_back(queue_.shared_from_this(), memory, offset, array.element, array.count);
        array.host = nullptr;
    }
    staged_ = std::move(staged);
}

void KernelContest::keep_what_it_writes(const Build& build) {
    if (!staged_) {
        stage();
    }
    const std::vector<core::Parameter>& parameters = build.kernel->signature.parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const core::Value& value = (*staged_)[index];  // NOLINT(bugprone-unchecked-optional-access)
        if (value.kind == HEDDLE_VALUE_ARRAY && !parameters[index].is_const && !is_kept_[index]) {
            const std::string& name = parameters[index].name;
            outputs_.add(name.empty() ? fmt::format("argument {}", index + 1) : name, value.array, queue_);
            is_kept_[index] = true;
        }
    }
    if (variables_.contains(build.module)) {
        return;
    }
    std::vector<Snapshot> snapshots;
    const core::CompiledCode& code = build.module->code();
    for (const core::CompiledVariable& variable : code.variables) {
        if (!variable.is_const && !variable.in_constant_memory && variable.element.type != HEDDLE_TYPE_NONE) {
            const core::Buffer buffer = build.module->variable(variable.name);
            snapshots.emplace_back(core::Array{.buffer = &buffer, .element = buffer.element, .count = buffer.count},
                                   queue_);
        }
    }
    variables_.emplace(build.module, std::move(snapshots));
}

double KernelContest::time(std::size_t index) {
    const Build build = builds_.get(index, Builds::Use::trial);
    const core::LaunchRequest request = request_for(index);
    outputs_.restore();
    keep_what_it_writes(build);
    std::ranges::for_each(variables_.at(build.module), &Snapshot::restore);
    try {
        const core::trace::Running running([&] { return describe(candidates[index].identity) + ", on trial"; });
        const std::shared_ptr<core::Event> start = queue_.record();
        core::launch(*build.kernel, request, *staged_);  // NOLINT(bugprone-unchecked-optional-access)
        const std::shared_ptr<core::Event> end = queue_.record();
        queue_.wait();
        return end->milliseconds_since(*start);
    } catch (const core::Error& error) {
        if (error.status() == HEDDLE_ERROR_FAULT && queue_.device().info().kind == HEDDLE_DEVICE_GPU) {
            throw FatalError(error.status(), fmt::format("Tuning stopped at {}. Rule it out with a constraint. {}",
                                                         describe(candidates[index].identity), error.what()));
        }
        throw;
    }
}

void KernelContest::verify(std::size_t index) {
    time(index);
    outputs_.compare();
}

void KernelContest::restore() {
    outputs_.restore();
    for (const auto& [module, snapshots] : variables_) {
        std::ranges::for_each(snapshots, &Snapshot::restore);
    }
    queue_.wait();
}

}  // namespace heddle::tuning
