// The arrays that trial runs write.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/array.hpp"

namespace heddle::tuning {

/// What a buffer or host array holds now, to put back later.
class Snapshot {
public:
    /// A buffer is read and written through `queue`, which belongs to its device and outlives this.
    Snapshot(const core::Array& array, core::Queue& queue);

    /// For a buffer, it is only queued.
    void restore() const;
    /// What the array holds now.
    void read(std::vector<std::byte>& bytes) const;
    core::Element element() const { return element_; }

private:
    core::Queue* queue_;
    core::Element element_;
    std::uint64_t bytes_;
    std::optional<core::Buffer> buffer_;
    std::shared_ptr<core::Memory> kept_on_device_;
    std::byte* host_;
    std::vector<std::byte> kept_on_host_;
};

class Outputs {
public:
    /// `tolerance` is as in heddle_choose_options.
    explicit Outputs(std::optional<double> tolerance) : tolerance_(tolerance) {}

    /// `name` is what messages call it.
    void add(std::string name, const core::Array& array, core::Queue& queue);
    void restore() const;
    /// Keeps the first contents that it sees, and refuses later ones that differ from those.
    void compare();

private:
    struct Output {
        std::string name;
        Snapshot snapshot;
        std::vector<std::byte> first;
    };

    std::optional<double> tolerance_;
    std::vector<Output> outputs_;
    std::vector<std::byte> latest_;
    bool has_first_ = false;
};

/// Refuses one that is negative or not a number.
void check_tolerance(std::optional<double> tolerance);

}  // namespace heddle::tuning
