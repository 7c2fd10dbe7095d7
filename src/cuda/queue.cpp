#include "cuda/queue.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/notice.hpp"
#include "cuda/code.hpp"
#include "cuda/event.hpp"

namespace heddle::cuda {
namespace {

// Other CUDA code in the process cannot have what the pools keep.
constexpr std::uint64_t idle_share_of_device = 4;
constexpr std::uint64_t idle_pinned_bytes = std::uint64_t{256} << 20;

bool overlap(std::span<const std::byte> left, std::span<const std::byte> right) {
    return std::less()(left.data(), right.data() + right.size()) &&
           std::less()(right.data(), left.data() + left.size());
}

template <class Word>
Word word_of(std::span<const std::byte> pattern) {
    Word word{};
    std::memcpy(&word, pattern.data(), sizeof word);
    return word;
}

class Queue final : public core::Queue {
public:
    Queue(Resources& resources, Stream& stream, bool is_borrowed)
        : resources_(resources),
          context_(resources.context),
          api_(context_.api()),
          stream_(stream),
          is_borrowed_(is_borrowed),
          timeline_(resources.timelines.of(stream)) {}
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    // Downloads that nobody waited for are dropped, since their destinations may be gone.
    ~Queue() override {
        context_.quietly([&] {
            if (is_borrowed_) {
                context_.give_back(stream_);
            } else {
                context_.wait(stream_);
            }
        });
        if (!owed_.empty()) {
            context_.quietly([] {
                core::notice(
                    "A queue was released with no wait after an asynchronous launch, so its results never reached the "
                    "host arrays. Wait for the queue first.");
            });
        }
    }

    core::Device& device() const override { return context_.device(); }
    std::uint32_t units() const override { return stream_.reach().units; }
    std::optional<core::CudaHandles> cuda_handles() const override {
        return {{stream_.handle(), stream_.reach().context, stream_.reach().green}};
    }

    std::shared_ptr<core::Memory> allocate(std::uint64_t bytes, core::Residence residence) override {
        const Context::Scope scope(context_);
        Pool& pool = residence == core::Residence::host ? resources_.host_memory : resources_.device_memory;
        return pool.allocate(bytes, stream_);
    }

    void upload(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> source) override {
        const Context::Scope scope(context_);
        deliver_if_owed(source);
        const auto timed = timed_copy("upload", source.size());
        resources_.staging.upload(stream_, use(memory) + offset, source);
    }

    void download(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) override {
        const Context::Scope scope(context_);
        deliver_if_owed(destination);
        download_now(memory, offset, destination);
    }

    void download_by_wait(std::shared_ptr<core::Memory> memory, std::uint64_t offset,
                          std::span<std::byte> destination) override {
        context_.require_usable();
        const std::scoped_lock lock(owed_mutex_);
        owed_.push_back({std::move(memory), offset, destination});
    }

    void copy(core::Memory& from, std::uint64_t from_offset, core::Memory& to, std::uint64_t to_offset,
              std::uint64_t bytes) override {
        const Context::Scope scope(context_);
        const auto timed = timed_copy("copy", bytes);
        context_.check(api_.cuMemcpyDtoDAsync(use(to) + to_offset, use(from) + from_offset, bytes, stream_.handle()),
                       "copy a buffer");
        stream_.count_work();
    }

    void fill(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
              std::uint64_t count) override {
        const Context::Scope scope(context_);
        const Address start = use(memory) + offset;
        const std::uint64_t width = pattern.size();
        if (count == 0) {
            return;
        }
        const auto timed = timed_copy("fill", count * width);
        if (std::cmp_equal(std::ranges::count(pattern, pattern.front()), width)) {
            count_fill(api_.cuMemsetD8Async(start, word_of<std::uint8_t>(pattern), count * width, stream_.handle()));
        } else if (width == 2 && start % 2 == 0) {
            count_fill(api_.cuMemsetD16Async(start, word_of<std::uint16_t>(pattern), count, stream_.handle()));
        } else if (width == 4 && start % 4 == 0) {
            count_fill(api_.cuMemsetD32Async(start, word_of<std::uint32_t>(pattern), count, stream_.handle()));
        } else {
            fill_by_doubling(start, pattern, count);
        }
    }

    void launch(core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::span<core::Memory* const> used, std::span<const core::ArraySize> /*sizes*/) override {
        const Context::Scope scope(context_);
        for (core::Memory* memory : used) {
            use(*memory);
        }
        const auto& kernel = static_cast<Function&>(function);
        const Timeline::Timed timed(timeline_, [&] {
            core::trace::Record record = core::trace::launch_on(*this, kernel, shape);
            record.occupancy = kernel.occupancy(shape);
            return record;
        });
        context_.check(api_.cuLaunchKernel(kernel.handle(), shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0],
                                           shape.block[1], shape.block[2], shape.shared_bytes, stream_.handle(),
                                           parameters, nullptr),
                       "launch", kernel.name());
        stream_.count_work(&kernel.name());
    }

    std::shared_ptr<core::Event> record() override {
        const Context::Scope scope(context_);
        auto event = std::make_shared<Event>(context_, event_timed);
        event->record(stream_);
        return event;
    }

    void after(core::Event& event) override {
        const Context::Scope scope(context_);
        static_cast<Event&>(event).hold_back(stream_);
    }

    void wait() override {
        const Context::Scope scope(context_);
        {
            const std::scoped_lock lock(owed_mutex_);
            deliver_owed();
            report_loss();
        }
        context_.wait(stream_);
        timeline_.note_idle();
    }

private:
    struct OwedDownload {
        std::shared_ptr<core::Memory> memory;
        std::uint64_t offset;
        std::span<std::byte> destination;
    };

    Address use(core::Memory& memory) {
        static_cast<Memory&>(memory).prepare_for(stream_);
        return memory.address();
    }

    Timeline::Timed timed_copy(const char* name, std::uint64_t bytes) {
        return {timeline_, [&] { return core::trace::copy_on(*this, name, bytes); }};
    }

    void download_now(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) {
        {
            const auto timed = timed_copy("download", destination.size());
            resources_.staging.download(stream_, use(memory) + offset, destination);
        }
        timeline_.note_idle();
    }

    void count_fill(Result result) {
        context_.check(result, "fill a buffer");
        stream_.count_work();
    }

    /// The driver's own fills go no wider than four bytes.
    void fill_by_doubling(Address start, std::span<const std::byte> pattern, std::uint64_t count) {
        constexpr std::uint64_t seed_bytes = 16384;
        std::vector<std::byte> seed;
        const std::uint64_t total = count * pattern.size();
        while (seed.size() < std::min(seed_bytes, total)) {
            seed.insert(seed.end(), pattern.begin(), pattern.end());
        }
        resources_.staging.upload(stream_, start, seed);
        for (std::uint64_t done = seed.size(); done < total; done *= 2) {
            count_fill(api_.cuMemcpyDtoDAsync(start + done, start, std::min(done, total - done), stream_.handle()));
        }
    }

    /// Keeps the queue's order for a host array that an asynchronous launch has yet to write.
    void deliver_if_owed(std::span<const std::byte> host) {
        const std::scoped_lock lock(owed_mutex_);
        if (std::ranges::any_of(owed_, [&](const OwedDownload& owed) { return overlap(owed.destination, host); })) {
            deliver_owed();
        }
    }

    /// The caller holds the lock throughout, so that no other thread's wait returns before the bytes are there.
    void deliver_owed() {
        try {
            for (const OwedDownload& owed : std::exchange(owed_, {})) {
                download_now(*owed.memory, owed.offset, owed.destination);
            }
        } catch (const std::exception& error) {
            // There is no second try, since a caller that has had the error may free the arrays.
            const bool is_of_the_driver = dynamic_cast<const core::Error*>(&error) != nullptr;
            loss_status_ = is_of_the_driver ? HEDDLE_ERROR_DEVICE : HEDDLE_ERROR_OUT_OF_MEMORY;
            loss_ = is_of_the_driver ? error.what() : "The host was out of memory.";
            context_.require_usable();
            report_loss();
        }
    }

    /// For good, since any later wait may be that of the thread whose results these were.
    void report_loss() const {
        if (loss_status_ != HEDDLE_OK) {
            core::fail(loss_status_,
                       "The results of an asynchronous launch did not reach their host arrays. {} Every wait for this "
                       "queue will fail, so launch again on a new one.",
                       loss_);
        }
    }

    Resources& resources_;
    Context& context_;
    const Api& api_;
    Stream& stream_;
    bool is_borrowed_;
    Timeline& timeline_;
    std::mutex owed_mutex_;
    std::vector<OwedDownload> owed_;
    heddle_status loss_status_ = HEDDLE_OK;
    std::string loss_;  ///< Why an owed download failed, if there was memory to say.
};

}  // namespace

Resources::Resources(const Driver& driver, core::Device& device, int ordinal)
    : context(driver, device, ordinal),
      device_memory(context, core::Residence::device, device.info().memory_bytes / idle_share_of_device),
      host_memory(context, core::Residence::host, idle_pinned_bytes),
      staging(context),
      green_contexts(context),
      timelines(context) {}

std::shared_ptr<core::Queue> make_queue(Resources& resources, const Reach& reach) {
    const Context::Scope scope(resources.context);
    Stream& stream = resources.context.borrow_stream(reach);
    try {
        return std::make_shared<Queue>(resources, stream, true);
    } catch (const std::bad_alloc&) {
        resources.context.give_back(stream);
        throw;
    }
}

std::shared_ptr<core::Queue> wrap_stream(Resources& resources, StreamHandle stream) {
    const Reach reach = resources.green_contexts.reach_of(stream);
    return std::make_shared<Queue>(resources, resources.context.adopt_stream(stream, reach), false);
}

}  // namespace heddle::cuda
