#include "cuda/pool.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "cuda/event.hpp"

namespace heddle::cuda {
namespace {

std::uint64_t capacity_for(std::uint64_t bytes) {
    constexpr std::uint64_t smallest = 512;
    constexpr std::uint64_t page = std::uint64_t{2} << 20;  // The driver's own step for large allocations.
    return bytes <= page ? std::bit_ceil(std::max(bytes, smallest)) : (bytes + page - 1) / page * page;
}

}  // namespace

class Pool::Allocation final : public Memory {
public:
    Allocation(Pool& pool, std::uint64_t size, Stream& home) : pool_(pool), size_(size), home_(home) {}
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;

    ~Allocation() override {
        pool_.context_.quietly([&] { give_back(); });
    }

    Node node;

    std::uint64_t address() const override { return node.mapped().address; }
    std::uint64_t size() const override { return size_; }
    // Under unified addressing, which every 64-bit CUDA has, pinned memory has one address on the host and the GPU.
    std::byte* host() const override {
        return pool_.residence_ == core::Residence::host ? std::bit_cast<std::byte*>(address()) : nullptr;
    }

    void prepare_for(Stream& stream) override {
        if (&stream == &home_) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        if (std::ranges::find(guests_, &stream) != guests_.end()) {
            return;
        }
        // The home stream may still be working for the block's previous holder, which the caller cannot know.
        std::vector<Mark>& unfinished = node.mapped().unfinished;
        if (!std::ranges::all_of(unfinished, &Mark::is_known_finished)) {
            Event event(pool_.context_, event_untimed);
            event.record(home_);
            event.hold_back(stream);
        }
        unfinished.reserve(guests_.size() + 2);
        guests_.push_back(&stream);
    }

private:
    void give_back() {
        if (node.empty()) {
            return;
        }
        std::vector<Mark>& unfinished = node.mapped().unfinished;
        unfinished.assign(1, Mark::end_of(home_));
        for (Stream* guest : guests_) {
            unfinished.push_back(Mark::end_of(*guest));
        }
        pool_.keep(node);
    }

    Pool& pool_;
    std::uint64_t size_;
    Stream& home_;
    std::mutex mutex_;
    std::vector<Stream*> guests_;
};

std::shared_ptr<Memory> Pool::allocate(std::uint64_t bytes, Stream& stream) {
    if (bytes > std::numeric_limits<std::ptrdiff_t>::max()) {
        refuse(bytes);
    }
    const std::uint64_t capacity = capacity_for(bytes);
    auto allocation = std::make_shared<Allocation>(*this, bytes, stream);
    Node& node = allocation->node = reuse(capacity, stream);
    if (node.empty()) {
        node = ask_driver(capacity);
    }
    if (node.empty()) {
        free_idle();
        node = ask_driver(capacity);
    }
    if (node.empty()) {
        refuse(bytes);
    }
    return allocation;
}

Pool::Node Pool::reuse(std::uint64_t capacity, const Stream& stream) {
    // A stream's order protects device memory from that stream's earlier work. The host writes outside that order.
    const auto is_harmless = [&](const Mark& work) {
        return (work.stream == &stream && residence_ == core::Residence::device) || context_.has_finished(work);
    };
    int tries = 16;  // Each may cost a call of the driver.
    const std::scoped_lock lock(mutex_);
    const auto too_large = idle_.upper_bound(capacity + (capacity / 4));
    for (auto fit = idle_.lower_bound(capacity); fit != too_large && tries > 0; ++fit, --tries) {
        if (std::ranges::all_of(fit->second.unfinished, is_harmless)) {
            idle_bytes_ -= fit->first;
            return idle_.extract(fit);
        }
    }
    return {};
}

Pool::Node Pool::ask_driver(std::uint64_t capacity) {
    Blocks made{{capacity, Block{.unfinished = {Mark{}}}}};
    Block& block = made.begin()->second;
    Result result = success;
    if (residence_ == core::Residence::device) {
        result = context_.api().cuMemAlloc(&block.address, capacity);
    } else {
        void* start = nullptr;
        result = context_.api().cuMemHostAlloc(&start, capacity, host_memory_mapped);
        block.address = std::bit_cast<Address>(start);
    }
    if (result == error_out_of_memory) {
        return {};
    }
    context_.check(result, "allocate memory");
    return made.extract(made.begin());
}

void Pool::refuse(std::uint64_t bytes) {
    std::string reason = "the system has no more pinned host memory";
    if (residence_ == core::Residence::device) {
        std::size_t available = 0;
        std::size_t total = 0;
        context_.check(context_.api().cuMemGetInfo(&available, &total), "measure free memory");
        reason = fmt::format("{} of its {} are free", available, total);
    }
    core::fail(HEDDLE_ERROR_OUT_OF_MEMORY, "Cannot allocate {} bytes on {}: {}. Release buffers, or work in parts.",
               bytes, context_.device().info().id, reason);
}

void Pool::keep(Node& node) {
    const std::uint64_t capacity = node.key();
    if (capacity > idle_limit_) {
        free(node);
        return;
    }
    std::unique_lock lock(mutex_);
    while (idle_bytes_ + capacity > idle_limit_) {
        lock.unlock();
        free_idle();
        lock.lock();
    }
    idle_.insert(std::move(node));
    idle_bytes_ += capacity;
}

void Pool::free(Node& node) {
    for (const Mark& work : node.mapped().unfinished) {
        if (!work.is_known_finished()) {
            context_.wait(*work.stream);
        }
    }
    const Address address = std::exchange(node, {}).mapped().address;
    context_.check(residence_ == core::Residence::device ? context_.api().cuMemFree(address)
                                                         : context_.api().cuMemFreeHost(std::bit_cast<void*>(address)),
                   "free memory");
}

void Pool::free_idle() {
    std::unique_lock lock(mutex_);
    // Counted first, since other threads may release more meanwhile. The largest matter most.
    for (std::size_t left = idle_.size(); left > 0 && !idle_.empty(); --left) {
        Node node = idle_.extract(std::prev(idle_.end()));
        idle_bytes_ -= node.key();
        lock.unlock();
        try {
            free(node);
        } catch (...) {
            lock.lock();
            idle_bytes_ += node.empty() ? 0 : node.key();
            idle_.insert(std::move(node));
            throw;
        }
        lock.lock();
    }
}

}  // namespace heddle::cuda
