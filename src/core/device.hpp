// The narrow interface that a back end implements. Callers have checked every argument.
#pragma once

#include <heddle/heddle.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace heddle::core {

class Compiler;
class Device;

/// One allocation. It may be dropped while queued work still uses it.
class Memory {
public:
    virtual ~Memory() = default;
    /// As a kernel sees it.
    virtual std::uint64_t address() const = 0;
    virtual std::uint64_t size() const = 0;
    /// Null unless the host can reach it directly.
    virtual std::byte* host() const = 0;
};

enum class Residence : std::uint8_t {
    device,
    /// Host memory that kernels can write: small results need no copy, only a wait.
    host,
};

class Event {
public:
    virtual ~Event() = default;
    virtual Device& device() const = 0;
    virtual void wait() = 0;
    virtual bool is_done() = 0;
    /// `start` belongs to the same device. Waits for both.
    virtual double milliseconds_since(Event& start) = 0;
};

struct LaunchShape {
    std::array<std::uint32_t, 3> grid{1, 1, 1};
    std::array<std::uint32_t, 3> block{1, 1, 1};
    std::uint32_t shared_bytes = 0;
};

struct FunctionLimits {
    std::uint32_t max_block_threads = 0;  ///< Below the device's where registers or launch bounds say so.
    std::uint64_t static_shared_bytes = 0;
};

/// A kernel that is loaded on a device. It keeps its code loaded.
class Function {
public:
    virtual ~Function() = default;
    virtual const std::string& name() const = 0;
    virtual const FunctionLimits& limits() const = 0;
    /// Whether it may be given a host array itself, in place of a copy.
    virtual bool works_in_place() const { return false; }
    /// Does now what the first launch of that shape would have to.
    virtual void prepare(const LaunchShape& /*shape*/) {}
};

class LoadedCode {
public:
    virtual ~LoadedCode() = default;
    /// `name` is what messages call it.
    virtual std::shared_ptr<Function> function(const std::string& symbol, const std::string& name) = 0;
    /// The memory keeps the code loaded.
    virtual std::shared_ptr<Memory> variable(const std::string& symbol) = 0;
};

/// How much of an allocation a pointer argument stands for.
struct ArraySize {
    std::uint64_t bytes = 0;
    std::uint64_t element_bytes = 0;
};

/// Runs work in order on a set of compute units. Several threads may share one.
class Queue : public std::enable_shared_from_this<Queue> {
public:
    virtual ~Queue() = default;
    virtual Device& device() const = 0;
    /// Size grids from this, never from the device.
    virtual std::uint32_t units() const = 0;

    virtual std::shared_ptr<Memory> allocate(std::uint64_t bytes, Residence residence) = 0;
    /// Returns when `source` may be reused.
    virtual void upload(Memory& memory, std::uint64_t offset, std::span<const std::byte> source) = 0;
    /// Returns when the bytes have arrived.
    virtual void download(Memory& memory, std::uint64_t offset, std::span<std::byte> destination) = 0;
    /// Queues a download that is complete when wait() returns. Nothing may write `memory` until then.
    virtual void download_by_wait(std::shared_ptr<Memory> memory, std::uint64_t offset,
                                  std::span<std::byte> destination) = 0;
    /// Within this device. The ranges do not overlap.
    virtual void copy(Memory& from, std::uint64_t from_offset, Memory& to, std::uint64_t to_offset,
                      std::uint64_t bytes) = 0;
    /// Writes `pattern` `count` times.
    virtual void fill(Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
                      std::uint64_t count) = 0;
    /// `parameters` point to each parameter's bytes. `used` names the memory that they refer to and that another queue
    /// may have allocated, so that it is not reused too early. `sizes` has one for each parameter, or none if they are
    /// not known.
    virtual void launch(Function& function, const LaunchShape& shape, void** parameters, std::span<Memory* const> used,
                        std::span<const ArraySize> sizes) = 0;

    virtual std::shared_ptr<Event> record() = 0;
    /// `event` belongs to the same device.
    virtual void after(Event& event) = 0;
    virtual void wait() = 0;
};

struct DeviceInfo {
    heddle_device_kind kind = HEDDLE_DEVICE_CPU;
    std::string id;
    std::string name;
    std::string architecture;
    std::uint32_t units = 0;
    std::uint64_t memory_bytes = 0;
    std::uint64_t max_shared_bytes = 0;
    std::uint32_t max_block_threads = 0;
    std::array<std::uint32_t, 3> max_block{};
    std::array<std::uint32_t, 3> max_grid{};
};

/// A device lives until the process ends, so that handles can be released in any order and at any time.
class Device {
public:
    virtual ~Device() = default;
    virtual const DeviceInfo& info() const = 0;
    virtual std::shared_ptr<Queue> default_queue() = 0;
    /// `units` is 0 for the whole device.
    virtual std::shared_ptr<Queue> create_queue(std::uint32_t units) = 0;
    /// Frees the memory that is kept for reuse.
    virtual void trim() = 0;
    virtual std::shared_ptr<const Compiler> compiler() = 0;
    virtual std::shared_ptr<LoadedCode> load(const std::string& image) = 0;
};

}  // namespace heddle::core
