#include "core/host_arrays.hpp"

#include <algorithm>
#include <bit>

namespace heddle::core {
namespace {

/// Kernels read any array as wider vectors, of up to this size.
constexpr std::uint64_t widest_access = 16;

std::uintptr_t start_of(std::span<std::byte> bytes) {
    return std::bit_cast<std::uintptr_t>(bytes.data());
}

/// Grows `range` to hold `next`, which starts no earlier, if the two overlap.
bool absorb(std::span<std::byte>& range, std::span<std::byte> next) {
    const std::size_t distance = start_of(next) - start_of(range);
    if (distance >= range.size()) {
        return false;
    }
    range = {range.data(), std::max(range.size(), distance + next.size())};
    return true;
}

}  // namespace

std::uint64_t HostArrays::offset_of(const Placed& array) const {
    const Region& region = regions_[array.region];
    return region.padding + (start_of(array.host) - start_of(region.host));
}

const HostArrays::Entry* HostArrays::lay_out() {
    std::ranges::sort(placed_, {}, [](const Placed& array) { return start_of(array.host); });
    for (Placed& array : placed_) {
        if (regions_.empty() || !absorb(regions_.back().host, array.host)) {
            regions_.push_back({.host = array.host});
        }
        array.region = regions_.size() - 1;
        if (Region& region = regions_.back(); array.alignment > region.alignment) {
            region.alignment = array.alignment;
            region.padding = (start_of(region.host) - start_of(array.host)) % array.alignment;
        }
    }
    const auto misaligned =
        std::ranges::find_if(placed_, [&](const Placed& array) { return offset_of(array) % array.alignment != 0; });
    return misaligned == placed_.end() ? nullptr : &*misaligned;
}

void HostArrays::copy_in(Queue& queue, std::span<std::uint64_t> addresses, bool in_place) {
    for (Region& region : regions_) {
        if (in_place && !region.host.empty() && start_of(region.host) % widest_access == region.padding) {
            continue;
        }
        region.memory = queue.allocate(region.padding + region.host.size(), Residence::device);
        queue.upload(*region.memory, region.padding, region.host);
    }
    for (const Placed& array : placed_) {
        const Memory* copy = regions_[array.region].memory.get();
        addresses[array.argument] = copy == nullptr ? start_of(array.host) : copy->address() + offset_of(array);
    }
}

std::pair<std::shared_ptr<Memory>, std::uint64_t> HostArrays::copy_of(std::size_t argument) const {
    const Placed& array = *std::ranges::find(placed_, argument, &Placed::argument);
    return {regions_[array.region].memory, offset_of(array)};
}

void HostArrays::copy_back(Queue& queue, bool by_wait) const {
    std::vector<Placed> written;
    for (const Placed& array : placed_) {
        const bool is_copy = regions_[array.region].memory != nullptr;
        if (is_copy && array.is_written && (written.empty() || !absorb(written.back().host, array.host))) {
            written.push_back(array);
        }
    }
    for (const Placed& array : written) {
        const std::shared_ptr<Memory>& memory = regions_[array.region].memory;
        if (by_wait) {
            queue.download_by_wait(memory, offset_of(array), array.host);
        } else {
            queue.download(*memory, offset_of(array), array.host);
        }
    }
}

}  // namespace heddle::core
