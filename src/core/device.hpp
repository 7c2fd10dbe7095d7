// The narrow interface that a back end implements. Callers have checked every argument.
#pragma once

#include <heddle/heddle.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace heddle::core {

class Compiler;
class Device;
class Team;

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
    std::uint32_t registers = 0;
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

/// Where a queue's work shows in a trace.
struct Track {
    std::uint32_t id = 0;
    const char* name = nullptr;  ///< Never freed. Null for one that is known by its id.

    static Track fresh(const char* name = nullptr);
};

/// As in heddle_cuda_handles.
struct CudaHandles {
    void* stream = nullptr;
    void* context = nullptr;
    void* green_context = nullptr;
};

/// Runs work in order on a set of compute units. Several threads may share one.
class Queue : public std::enable_shared_from_this<Queue> {
public:
    virtual ~Queue() = default;
    virtual Device& device() const = 0;
    /// Size grids from this, never from the device.
    virtual std::uint32_t units() const = 0;
    /// The threads that the host's share of its work keeps to. Null if any will do.
    virtual const Team* team() const { return nullptr; }
    virtual std::optional<CudaHandles> cuda_handles() const { return std::nullopt; }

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

    Track track = Track::fresh();  ///< It may be set until the queue is shared.
};

/// As in heddle_groups_info.
struct Groups {
    std::uint32_t count = 0;
    std::uint32_t units_each = 0;
    std::uint32_t rest = 0;
};

/// Some of a device's groups.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    bool has_rest = false;

    std::uint32_t units(const Groups& groups) const {
        return (count * groups.units_each) + (has_rest ? groups.rest : 0);
    }
    bool overlaps(const Range& other) const {
        return (first < other.first + other.count && other.first < first + count) || (has_rest && other.has_rest);
    }
    auto operator<=>(const Range&) const = default;
};

/// Its queues may outlive it.
class Partition {
public:
    virtual ~Partition() = default;
    virtual std::uint32_t units() const = 0;
    virtual const Team* team() const { return nullptr; }
    virtual std::shared_ptr<Queue> create_queue() = 0;
};

struct DeviceInfo {
    heddle_device_kind kind = HEDDLE_DEVICE_CPU;
    std::string id;
    std::string name;
    std::string architecture;
    std::string uuid;  ///< A GPU's, as 8-4-4-4-12 hexadecimal digits.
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
    /// A device that cannot be split refuses these three.
    virtual Groups groups(bool finest);
    virtual std::shared_ptr<Partition> partition(bool finest, const Range& range);
    virtual std::shared_ptr<Queue> wrap(void* stream);
    /// Only a GPU has memory of other code.
    virtual std::shared_ptr<Memory> wrap_memory(std::uint64_t address, std::uint64_t bytes);
    /// Frees the memory that is kept for reuse.
    virtual void trim() = 0;
    /// Whether the first use of a queue or of code will take long.
    virtual bool has_yet_to_start() const { return false; }
    virtual std::shared_ptr<const Compiler> compiler() = 0;
    virtual std::shared_ptr<LoadedCode> load(const std::string& image) = 0;
};

}  // namespace heddle::core
