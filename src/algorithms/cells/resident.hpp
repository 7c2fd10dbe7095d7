#pragma once

#include <memory>
#include <string>

#include "algorithms/cells/cells.hpp"
#include "core/array.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms {

inline bool is_cpu(const core::Queue& queue) {
    return queue.device().info().kind == HEDDLE_DEVICE_CPU;
}

/// A caller's array where a queue can reach it. Only a host array on a GPU needs a copy.
class Resident {
public:
    Resident() = default;
    /// Memory of the algorithm's own.
    explicit Resident(std::shared_ptr<core::Memory> memory);

    static Resident input(core::Queue& queue, const core::Array& array, core::Progress* progress = nullptr);
    static Resident output(core::Queue& queue, const core::Array& array);

    /// Returns when an output's contents are in `array`.
    void finish_output(core::Queue& queue, const core::Array& array, core::Progress* progress = nullptr) const;

    /// What lies `bytes` further on. Nothing stays nothing.
    Resident after(std::uint64_t bytes) const;
    /// Returns when the bytes have arrived.
    void read(core::Queue& queue, std::uint64_t offset, void* destination, std::uint64_t bytes) const;
    /// Of its first `bytes`, once the queue has written them.
    std::string digest(core::Queue& queue, std::uint64_t bytes) const;

    void* address() const { return address_; }
    /// Null for a host array that is used in place.
    core::Memory* memory() const { return memory_.get(); }

private:
    std::shared_ptr<core::Memory> memory_;
    void* address_ = nullptr;
    bool is_copy_ = false;
};

struct ResidentCells {
    Resident values;
    Resident mask;
    core::Element element;
    std::uint64_t count = 0;
    Validity validity{};

    static ResidentCells of(core::Queue& queue, const Cells& cells, const Validity& validity,
                            core::Progress* progress = nullptr);

    ResidentCells part(std::uint64_t first, std::uint64_t length) const;
    /// Of at most `length` cells from `first` on.
    CellView view(std::uint64_t first = 0, std::uint64_t length = UINT64_MAX) const;
};

/// For memory that only saves time. Null if there is too little.
std::shared_ptr<core::Memory> allocate_if_possible(core::Queue& queue, std::uint64_t bytes);

}  // namespace heddle::algorithms
