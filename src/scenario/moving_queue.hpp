#pragma once

#include <atomic>
#include <vector>

#include "core/device.hpp"

namespace heddle::scenario {

/// A workload's queue, which stands for one partition's after another. A buffer's copies, and the launches that write
/// it, keep the order of its own queue. If that stayed in one place, a workload's work would be in two.
class MovingQueue final : public core::Queue {
public:
    explicit MovingQueue(std::shared_ptr<core::Queue> home) : present_(home.get()) {
        track = home->track;
        keep(std::move(home));
    }

    core::Queue& keep(std::shared_ptr<core::Queue> stop) {
        stop->track = track;
        return *stops_.emplace_back(std::move(stop));
    }

    /// `stop` is one that it keeps. What was queued before is done first.
    void move_to(core::Queue& stop) {
        if (&stop != &present()) {
            present().wait();
            present_ = &stop;
        }
    }

    core::Device& device() const override { return present().device(); }
    std::uint32_t units() const override { return present().units(); }
    const core::Team* team() const override { return present().team(); }
    std::optional<core::CudaHandles> cuda_handles() const override { return present().cuda_handles(); }

    std::shared_ptr<core::Memory> allocate(std::uint64_t bytes, core::Residence residence) override {
        return present().allocate(bytes, residence);
    }
    void upload(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> source) override {
        present().upload(memory, offset, source);
    }
    void download(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) override {
        present().download(memory, offset, destination);
    }
    void download_by_wait(std::shared_ptr<core::Memory> memory, std::uint64_t offset,
                          std::span<std::byte> destination) override {
        present().download_by_wait(std::move(memory), offset, destination);
    }
    void copy(core::Memory& from, std::uint64_t from_offset, core::Memory& to, std::uint64_t to_offset,
              std::uint64_t bytes) override {
        present().copy(from, from_offset, to, to_offset, bytes);
    }
    void fill(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
              std::uint64_t count) override {
        present().fill(memory, offset, pattern, count);
    }
    void launch(core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::span<core::Memory* const> used, std::span<const core::ArraySize> sizes) override {
        present().launch(function, shape, parameters, used, sizes);
    }
    std::shared_ptr<core::Event> record() override { return present().record(); }
    void after(core::Event& event) override { present().after(event); }
    void wait() override { present().wait(); }

private:
    core::Queue& present() const { return *present_; }

    std::atomic<core::Queue*> present_;
    std::vector<std::shared_ptr<core::Queue>> stops_;
};

}  // namespace heddle::scenario
