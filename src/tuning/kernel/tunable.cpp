#include "tuning/kernel/tunable.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/notice.hpp"
#include "core/trace/trace.hpp"
#include "core/utf8.hpp"
#include "cpu/plugin_interface.hpp"
#include "tuning/kernel/kernel_contest.hpp"

namespace heddle::tuning {
namespace {

std::string name_for(const Tunable::Options& options, std::vector<std::string> defines) {
    if (options.space.kernel.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A tunable kernel needs the kernel's name.");
    }
    std::ranges::sort(defines);
    defines.insert(defines.begin(), options.space.kernel);
    const std::string name = options.name.empty() ? fmt::to_string(fmt::join(defines, " -D")) : options.name;
    std::string text = name + " " + options.space.kernel;
    for (const auto& [parameter, values] : options.space.parameters) {
        text += fmt::format(" {} {}", parameter, fmt::join(values, " "));
    }
    if (!core::is_utf8(text)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A tunable kernel's names, defines and values must be UTF-8, but are not.");
    }
    return name;
}

core::Element element_of(const core::Value& value) {
    return value.kind == HEDDLE_VALUE_ARRAY ? value.array.element : core::Element{};
}

std::uint64_t problem_size(const core::ShapeRequest& shape, std::span<const core::Value> arguments) {
    std::uint64_t longest = 0;
    for (const core::Value& value : shape.cover ? arguments.first(0) : arguments) {
        longest = std::max(longest, value.kind == HEDDLE_VALUE_ARRAY ? value.array.count : 0);
    }
    return longest != 0 ? longest : shape.grid[0] * shape.grid[1] * shape.grid[2];
}

core::Queue* first_buffers_queue(std::span<const core::Value> arguments, const core::Device& device) {
    for (const core::Value& value : arguments) {
        if (value.kind == HEDDLE_VALUE_ARRAY && value.array.buffer != nullptr) {
            core::Queue& queue = *value.array.buffer->queue;
            return &queue.device() == &device ? &queue : nullptr;
        }
    }
    return nullptr;
}

Formats formats_of(const core::Signature& signature, std::span<const core::Value> arguments) {
    Formats formats;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].kind == HEDDLE_VALUE_ARRAY) {
            std::string& list = signature.parameters[index].is_const ? formats.inputs : formats.outputs;
            list += (list.empty() ? "" : ", ") + arguments[index].array.element.name();
        }
    }
    return formats;
}

/// One that shares a factor with the count could keep a parameter at one value.
std::size_t step_through(std::size_t count) {
    std::size_t step = count <= most_tried_in_vain ? 1 : count * 618 / 1000;
    while (std::gcd(step, count) != 1) {
        ++step;
    }
    return step;
}

}  // namespace

Tunable::Tunable(core::Device& device, core::Source source, Options options, std::shared_ptr<Selector> selector)
    : device_(device),
      default_queue_(device.default_queue()),
      name_(name_for(options, source.defines)),
      is_checked_(std::ranges::count(source.flags, cpu::plugin::check_flag) != 0),
      tolerance_(options.tolerance),
      size_class_(options.size_class),
      selector_(std::move(selector)),
      space_(std::move(options.space)),
      builds_(device, std::move(source), space_) {
    check_tolerance(tolerance_);
}

Tunable::~Tunable() {
    for (const Settled* settled = newest_; settled != nullptr;) {
        delete std::exchange(settled, settled->older);
    }
}

Build Tunable::sample(std::optional<std::span<const core::Value>> arguments) {
    // A mistake in the source or the call would otherwise be compiled once for each candidate.
    const std::size_t step = step_through(space_.size());
    std::optional<core::Error> failure;
    for (std::size_t tried = 0; tried < std::min(space_.size(), most_tried_in_vain); ++tried) {
        try {
            Build build = builds_.get(tried * step % space_.size());
            if (arguments) {
                core::check_arguments(*build.kernel, *arguments);
            }
            return build;
        } catch (const core::Error& error) {
            const bool is_refusal = arguments && error.status() == HEDDLE_ERROR_ARGUMENT;
            if (!is_refusal && error.status() != HEDDLE_ERROR_COMPILE) {
                throw;
            }
            if (!failure || (is_refusal && failure->status() == HEDDLE_ERROR_COMPILE)) {
                failure = error;
            }
        }
    }
    throw core::Error(*failure);  // NOLINT(bugprone-unchecked-optional-access): a space is never empty.
}

void Tunable::set_variable(const std::string& name, const core::Array& contents) {
    // So that a wrong name or type is refused now.
    const Build held = sample();
    builds_.set_variable(name, contents);
}

const Tunable::Settled& Tunable::settle(core::Queue& queue, std::uint32_t size_class, const core::ShapeRequest& shape,
                                        std::span<const core::Value> arguments) {
    auto settled = std::make_unique<Settled>(size_class, queue.units());
    std::ranges::transform(arguments, std::back_inserter(settled->elements), element_of);
    {
        const core::Signature signature = sample().kernel->signature;
        core::check_argument_count(signature, arguments.size());
        sample(arguments);  // A wrong argument is no fault of a candidate or of the plan.
        const Formats formats = formats_of(signature, arguments);
        KernelContest contest(space_, builds_, queue, shape, arguments, tolerance_);
        contest.point = {{name_, device_.info().architecture, settled->units, formats, size_class}, builds_.digest()};
        for (std::size_t index = 0; index < space_.size(); ++index) {
            contest.candidates.push_back({{space_.options().kernel, space_.tactic(index), formats}});
            contest.positions.push_back(space_.position(index));
        }
        settled->choice = selector_->choose(contest);
    }
    if (is_checked_ && settled->choice->origin == HEDDLE_CHOICE_TIMED) {
        core::notice(fmt::format(
            "{} was timed in checked mode, so its choice says little about the unchecked kernel's speed.", name_));
    }
    settled->build = builds_.get(settled->choice->index, Builds::Use::launch);
    settled->change = space_.shape(settled->choice->index);
    builds_.drop_unused();
    while (!newest_.compare_exchange_weak(settled->older, settled.get())) {
    }
    return *settled.release();
}

const std::shared_ptr<const Choice>& Tunable::launch(core::LaunchRequest request,
                                                     std::span<const core::Value> arguments) {
    core::Queue* given = request.queue != nullptr ? request.queue : first_buffers_queue(arguments, device_);
    core::Queue& queue = given != nullptr ? *given : *default_queue_;
    const std::uint32_t units = queue.units();
    const std::uint32_t size_class = size_class_ ? *size_class_ : size_class_of(problem_size(request.shape, arguments));
    const Settled* settled = newest_.load(std::memory_order_acquire);
    while (settled != nullptr && (settled->size_class != size_class || settled->units != units ||
                                  !std::ranges::equal(settled->elements, arguments, {}, {}, element_of))) {
        settled = settled->older;
    }
    if (settled == nullptr) {
        settled = &settle(queue, size_class, request.shape, arguments);
    }
    request.shape = settled->change.applied_to(request.shape);
    const core::trace::Running running([&] { return describe(settled->choice->candidate.identity); });
    core::launch(*settled->build.kernel, request, arguments);
    return settled->choice;
}

}  // namespace heddle::tuning
