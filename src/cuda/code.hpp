#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/device.hpp"
#include "cuda/context.hpp"

namespace heddle::cuda {

/// A loaded image. Dropping it waits for queued work, which may be running its code.
class Code final : public core::LoadedCode, public std::enable_shared_from_this<Code> {
public:
    Code(Context& context, const std::string& image);
    ~Code() override;
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;

    std::shared_ptr<core::Function> function(const std::string& symbol, const std::string& name) override;
    std::shared_ptr<core::Memory> variable(const std::string& symbol) override;
    Context& context() const { return context_; }

private:
    Context& context_;
    ModuleHandle handle_ = nullptr;
};

class Function final : public core::Function {
public:
    Function(std::shared_ptr<Code> code, FunctionHandle handle, const std::string& name, core::FunctionLimits limits)
        : code_(std::move(code)), handle_(handle), name_(name), limits_(limits) {}

    FunctionHandle handle() const { return handle_; }
    /// Never freed.
    const std::string& name() const override { return name_; }
    const core::FunctionLimits& limits() const override { return limits_; }
    /// As in heddle_trace_record. Needs a Scope.
    double occupancy(const core::LaunchShape& shape) const;

private:
    std::shared_ptr<Code> code_;
    FunctionHandle handle_;
    const std::string& name_;
    core::FunctionLimits limits_;

    struct Occupancy {
        std::uint32_t shape;
        float share;
    };
    mutable std::atomic<Occupancy> latest_occupancy_ = Occupancy{};
};

}  // namespace heddle::cuda
