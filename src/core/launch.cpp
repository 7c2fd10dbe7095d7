#include "core/launch.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <vector>

#include "core/error.hpp"
#include "core/host_arrays.hpp"

namespace heddle::core {
namespace {

/// A vector of two or four lanes is loaded whole. A struct's alignment is not known.
std::uint64_t alignment_of(const Parameter& pointer) {
    if (pointer.lane.type == HEDDLE_TYPE_STRUCT || pointer.lane.type == HEDDLE_TYPE_NONE) {
        return 1;
    }
    return pointer.lanes == 3 ? pointer.lane.size : std::min<std::uint64_t>(pointer.element_size(), 16);
}

bool points_to(const Parameter& pointer, const Array& array) {
    if (pointer.element_size() == 0) {  // void, or an incomplete struct.
        return true;
    }
    if (array.element == pointer.lane) {
        return pointer.lanes == 1 || array.count % pointer.lanes == 0;
    }
    return pointer.lanes > 1 && array.element == Element{HEDDLE_TYPE_STRUCT, pointer.element_size()};
}

std::string describe_target(const Parameter& pointer) {
    if (pointer.element_size() == 0) {
        return "an array";
    }
    if (pointer.lanes == 1) {
        return fmt::format("an array of {}", pointer.lane.name());
    }
    return fmt::format("an array of {}-byte structs, or of {} in groups of {}", pointer.element_size(),
                       pointer.lane.name(), pointer.lanes);
}

void check_array(const Parameter& pointer, const Value& value, const Device& device) {
    const Array& array = value.array;
    if (value.kind != HEDDLE_VALUE_ARRAY || !points_to(pointer, array)) {
        fail(HEDDLE_ERROR_ARGUMENT, "Expected {}, but received {}.{}", describe_target(pointer), value.describe(),
             value.kind == HEDDLE_VALUE_ARRAY ? " Convert the array, or change the parameter." : "");
    }
    if (array.read_only && !pointer.is_const) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "The kernel may write it, but the array is read-only. Pass one that may be written, or make the "
             "parameter a pointer to const.");
    }
    if (array.buffer == nullptr) {
        return;
    }
    if (const Device& holder = array.buffer->queue->device(); &holder != &device) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "The kernel is on {0}, but the buffer is on {1}. Pass a buffer of {0}, or a host array.", device.info().id,
             holder.info().id);
    }
    if (const std::uint64_t alignment = alignment_of(pointer); array.buffer->address() % alignment != 0) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "{} needs an address that is a multiple of {}, but this view starts {} bytes past one.", pointer.spelling,
             alignment, array.buffer->address() % alignment);
    }
}

/// One launch's arguments, checked and converted.
class Arguments {
public:
    /// `queue` is the one that the caller chose, or null.
    Arguments(const Kernel& kernel, std::span<const Value> values, Queue* queue)
        : words_(values.size(), &arena_),
          parameters_(values.size(), &arena_),
          sizes_(values.size(), &arena_),
          queue_(queue),
          is_queue_chosen_(queue != nullptr) {
        used_.reserve(values.size());
        for (std::size_t index = 0; index < values.size(); ++index) {
            try {
                bind(index, kernel.signature.parameters[index], values[index], *kernel.device);
            } catch (const Error& error) {
                refuse_argument(kernel.signature, index, error.what());
            }
        }
        if (const HostArrays::Entry* misaligned = host_arrays_.empty() ? nullptr : host_arrays_.lay_out()) {
            refuse_argument(kernel.signature, misaligned->argument,
                            fmt::format("It overlaps another array at a distance that is no multiple of the {} bytes "
                                        "that its type needs. Pass a copy.",
                                        misaligned->alignment));
        }
    }

    /// The chosen queue, else that of the first buffer, else null.
    Queue* queue() const { return queue_; }

    void run(Queue& queue, Function& function, const LaunchShape& shape, bool async) {
        if (host_arrays_.empty()) {
            launch_in_order(queue, function, shape);
            return;
        }
        host_arrays_.copy_in(queue, words_, function.works_in_place());
        launch_in_order(queue, function, shape);
        host_arrays_.copy_back(queue, async);
        if (!async) {
            queue.wait();
        }
    }

private:
    void launch_in_order(Queue& queue, Function& function, const LaunchShape& shape) {
        for (Queue* other : other_queues_) {
            queue.after(*other->record());
        }
        queue.launch(function, shape, parameters_.data(), used_, sizes_);
        if (!other_queues_.empty()) {
            const std::shared_ptr<Event> launched = queue.record();
            for (Queue* other : other_queues_) {
                other->after(*launched);
            }
        }
    }

    void note_queue(Queue* owner, const Parameter& pointer) {
        queue_ = queue_ == nullptr ? owner : queue_;
        // Ordering each reader with the buffer's queue would order the readers with one another.
        const bool is_left_to_events = is_queue_chosen_ && pointer.is_const;
        if (owner != queue_ && !is_left_to_events && std::ranges::count(other_queues_, owner) == 0) {
            other_queues_.push_back(owner);
        }
    }

    void bind(std::size_t index, const Parameter& parameter, const Value& value, const Device& device) {
        std::uint64_t& word = words_[index];
        if (!parameter.is_pointer) {
            // A launch only reads its parameters.
            parameters_[index] = const_cast<std::byte*>(convert(value, parameter.lane, parameter.lanes, word).data());
            return;
        }
        parameters_[index] = &word;
        if (value.kind == HEDDLE_VALUE_NULL) {
            return;
        }
        check_array(parameter, value, device);
        sizes_[index] = {value.array.bytes(), parameter.element_size()};
        if (const Buffer* buffer = value.array.buffer) {
            word = buffer->address();
            used_.push_back(buffer->memory.get());
            note_queue(buffer->queue.get(), parameter);
        } else {
            host_arrays_.add({.host = {value.array.host, value.array.bytes()},
                              .alignment = alignment_of(parameter),
                              .is_written = !parameter.is_const,
                              .argument = index});
        }
    }

    // A launch on one queue's buffers, with up to 32 arguments, allocates nothing.
    alignas(std::uint64_t) std::array<std::byte, std::size_t{32} * 5 * sizeof(std::uint64_t)> storage_;
    std::pmr::monotonic_buffer_resource arena_{storage_.data(), storage_.size()};
    std::pmr::vector<std::uint64_t> words_;  ///< Each argument's number or address.
    std::pmr::vector<void*> parameters_;
    std::pmr::vector<ArraySize> sizes_;
    std::pmr::vector<Memory*> used_{&arena_};
    HostArrays host_arrays_;
    Queue* queue_;
    bool is_queue_chosen_;
    std::vector<Queue*> other_queues_;  ///< The launch takes its place in their order too.
};

}  // namespace

void check_arguments(const Kernel& kernel, std::span<const Value> arguments) {
    check_argument_count(kernel.signature, arguments.size());
    const Arguments bound(kernel, arguments, nullptr);
}

void check_argument_count(const Signature& signature, std::size_t count) {
    if (const std::size_t expected = signature.parameters.size(); count != expected) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot launch {}: it takes {} argument{}, but received {}.", signature.text,
             expected, expected == 1 ? "" : "s", count);
    }
}

void refuse_argument(const Signature& signature, std::size_t index, std::string_view reason) {
    const std::string& name = signature.parameters[index].name;
    fail(HEDDLE_ERROR_ARGUMENT, "Cannot pass argument {}{} to {}. {}", index + 1,
         name.empty() ? "" : fmt::format(" ({})", name), signature.text, reason);
}

void launch(const Kernel& kernel, const LaunchRequest& request, std::span<const Value> arguments) {
    if (kernel.device == nullptr) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot launch {}: it was compiled for an architecture. Compile it for a device.",
             kernel.signature.name);
    }
    if (request.queue != nullptr && &request.queue->device() != kernel.device) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot launch {0}: it is on {1}, but the queue is on {2}. Use a queue of {1}.",
             kernel.signature.name, kernel.device->info().id, request.queue->device().info().id);
    }
    check_argument_count(kernel.signature, arguments.size());
    Arguments bound(kernel, arguments, request.queue);
    const LaunchShape shape = check_shape(kernel, request.shape);
    if (request.only_prepare) {
        kernel.function->prepare(shape);
        return;
    }
    Queue* queue = bound.queue();
    bound.run(queue != nullptr ? *queue : *kernel.device->default_queue(), *kernel.function, shape, request.async);
}

}  // namespace heddle::core
