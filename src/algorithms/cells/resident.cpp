#include "algorithms/cells/resident.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "core/cache.hpp"
#include "core/error.hpp"

namespace heddle::algorithms {
namespace {

/// Calls copy(offset, bytes) for pieces that are short enough to be cancelled between.
template <class Copy>
void copy_in_pieces(const core::Array& array, core::Progress* progress, const Copy& copy) {
    constexpr std::uint64_t piece = std::uint64_t{1} << 30;
    for (std::uint64_t offset = 0; offset < array.bytes(); offset += piece) {
        if (progress != nullptr) {
            progress->report(static_cast<double>(offset) / static_cast<double>(array.bytes()));
        }
        copy(offset, std::span(array.host + offset, std::min(piece, array.bytes() - offset)));
    }
}

}  // namespace

std::shared_ptr<core::Memory> allocate_if_possible(core::Queue& queue, std::uint64_t bytes) {
    try {
        return queue.allocate(bytes, core::Residence::device);
    } catch (const core::Error& error) {
        if (error.status() != HEDDLE_ERROR_OUT_OF_MEMORY) {
            throw;
        }
        return nullptr;
    }
}

Resident::Resident(std::shared_ptr<core::Memory> memory)
    : memory_(std::move(memory)), address_(std::bit_cast<void*>(memory_->address())) {}

Resident Resident::output(core::Queue& queue, const core::Array& array) {
    Resident resident;
    if (array.buffer != nullptr) {
        resident.memory_ = array.buffer->memory;
        resident.address_ = std::bit_cast<void*>(array.buffer->address());
    } else if (is_cpu(queue) || array.count == 0) {
        resident.address_ = array.host;
    } else {
        resident = Resident(queue.allocate(array.bytes(), core::Residence::device));
        resident.is_copy_ = true;
    }
    return resident;
}

Resident Resident::input(core::Queue& queue, const core::Array& array, core::Progress* progress) {
    Resident resident = output(queue, array);
    if (resident.is_copy_) {
        copy_in_pieces(array, progress,
                       [&](std::uint64_t offset, auto bytes) { queue.upload(*resident.memory_, offset, bytes); });
    }
    return resident;
}

void Resident::finish_output(core::Queue& queue, const core::Array& array, core::Progress* progress) const {
    if (is_copy_) {
        copy_in_pieces(array, progress,
                       [&](std::uint64_t offset, auto bytes) { queue.download(*memory_, offset, bytes); });
    } else {
        queue.wait();
    }
}

Resident Resident::after(std::uint64_t bytes) const {
    Resident later = *this;
    later.address_ = address_ == nullptr ? nullptr : static_cast<std::byte*>(address_) + bytes;
    return later;
}

void Resident::read(core::Queue& queue, std::uint64_t offset, void* destination, std::uint64_t bytes) const {
    if (is_cpu(queue)) {
        std::memcpy(destination, static_cast<const std::byte*>(address_) + offset, bytes);
    } else {
        queue.download(*memory_, std::bit_cast<std::uint64_t>(address_) - memory_->address() + offset,
                       {static_cast<std::byte*>(destination), bytes});
    }
}

std::string Resident::digest(core::Queue& queue, std::uint64_t bytes) const {
    constexpr std::uint64_t piece = std::uint64_t{16} << 20;
    std::string digests;
    std::string copy;
    for (std::uint64_t offset = 0; offset < bytes; offset += piece) {
        const std::uint64_t length = std::min(piece, bytes - offset);
        copy.resize(length);
        read(queue, offset, copy.data(), length);
        digests += core::digest(copy);
    }
    return digests;
}

ResidentCells ResidentCells::of(core::Queue& queue, const Cells& cells, const Validity& validity,
                                core::Progress* progress) {
    return {.values = Resident::input(queue, cells.values, progress),
            .mask = cells.mask ? Resident::input(queue, *cells.mask, progress) : Resident(),
            .element = cells.values.element,
            .count = cells.values.count,
            .validity = validity};
}

ResidentCells ResidentCells::part(std::uint64_t first, std::uint64_t length) const {
    return {values.after(first * element.size), mask.after(first), element, length, validity};
}

CellView ResidentCells::view(std::uint64_t first, std::uint64_t length) const {
    const auto* flags = static_cast<const std::uint8_t*>(mask.address());
    return {.values = static_cast<const std::byte*>(values.address()) + (first * element.size),
            .mask = flags == nullptr ? nullptr : flags + first,
            .count = std::min(length, count - first),
            .validity = validity};
}

}  // namespace heddle::algorithms
