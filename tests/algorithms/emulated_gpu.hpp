// The CPU's back end under a GPU's name, so that the built-ins run their CUDA kernels on it as they would on a GPU.
#pragma once

#include <heddle/heddle.hpp>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "abi/handles.hpp"
#include "core/compiler.hpp"
#include "cpu/backend.hpp"

namespace heddle::testing {

/// Like any device, it must live until the process ends.
class EmulatedGpu final : public core::Device {
public:
    /// `flags` are added to each compile.
    explicit EmulatedGpu(std::vector<std::string> flags) : compiler_(std::make_shared<Compiler>(std::move(flags))) {
        info_.kind = HEDDLE_DEVICE_GPU;
    }

    Queue queue() { return Queue(new heddle_queue{queue_}); }
    /// The names of the kernels that it has launched.
    const std::set<std::string>& launched() const { return queue_->launched; }

    const core::DeviceInfo& info() const override { return info_; }
    std::shared_ptr<core::Queue> default_queue() override { return queue_; }
    std::shared_ptr<core::Queue> create_queue(std::uint32_t /*units*/) override { return queue_; }
    void trim() override {}
    std::shared_ptr<const core::Compiler> compiler() override { return compiler_; }
    std::shared_ptr<core::LoadedCode> load(const std::string& image) override { return cpu::device().load(image); }

private:
    struct Compiler final : core::Compiler {
        explicit Compiler(std::vector<std::string> added) : flags(std::move(added)) {}

        const std::string& architecture() const override { return real->architecture(); }
        core::CompiledCode compile(const core::Source& source) const override {
            core::Source flagged = source;
            flagged.flags.insert(flagged.flags.end(), flags.begin(), flags.end());
            return real->compile(flagged);
        }

        std::vector<std::string> flags;
        std::shared_ptr<const core::Compiler> real = cpu::device().compiler();
    };

    struct Forwarder final : core::Queue {
        explicit Forwarder(EmulatedGpu& gpu) : owner(gpu) {}

        core::Device& device() const override { return owner; }
        /// So that even small inputs make a block stride over them.
        std::uint32_t units() const override { return 1; }
        std::shared_ptr<core::Memory> allocate(std::uint64_t bytes, core::Residence residence) override {
            return real->allocate(bytes, residence);
        }
        void upload(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> source) override {
            real->upload(memory, offset, source);
        }
        void download(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) override {
            real->download(memory, offset, destination);
        }
        void download_by_wait(std::shared_ptr<core::Memory> memory, std::uint64_t offset,
                              std::span<std::byte> destination) override {
            real->download(*memory, offset, destination);
        }
        void copy(core::Memory& from, std::uint64_t from_offset, core::Memory& to, std::uint64_t to_offset,
                  std::uint64_t bytes) override {
            real->copy(from, from_offset, to, to_offset, bytes);
        }
        void fill(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
                  std::uint64_t count) override {
            real->fill(memory, offset, pattern, count);
        }
        void launch(core::Function& function, const core::LaunchShape& shape, void** parameters,
                    std::span<core::Memory* const> used, std::span<const core::ArraySize> sizes) override {
            launched.insert(function.name());
            real->launch(function, shape, parameters, used, sizes);
        }
        std::shared_ptr<core::Event> record() override { return real->record(); }
        void after(core::Event& /*event*/) override {}
        void wait() override {}

        EmulatedGpu& owner;
        std::shared_ptr<core::Queue> real = cpu::device().default_queue();
        std::set<std::string> launched;
    };

    core::DeviceInfo info_ = cpu::device().info();
    std::shared_ptr<Compiler> compiler_;
    std::shared_ptr<Forwarder> queue_ = std::make_shared<Forwarder>(*this);
};

}  // namespace heddle::testing
