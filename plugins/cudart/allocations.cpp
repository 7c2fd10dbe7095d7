#include "allocations.hpp"

namespace heddle::cudart {

std::span<std::byte> Allocations::add(Buffer buffer, Kind kind) {
    heddle_buffer_info info{.size = sizeof info};
    require_loudly(heddle_buffer_get_info(buffer.get(), &info), cudaErrorUnknown);
    const std::scoped_lock lock(mutex_);
    pieces_.try_emplace(info.address, Piece{std::move(buffer), info.count, kind});
    return {reinterpret_cast<std::byte*>(info.address), info.count};
}

bool Allocations::remove(const void* start, Kind kind) {
    const std::scoped_lock lock(mutex_);
    const auto found = pieces_.find(reinterpret_cast<std::uintptr_t>(start));
    if (found == pieces_.end() || found->second.kind != kind) {
        return false;
    }
    pieces_.erase(found);
    return true;
}

void Allocations::clear() {
    const std::scoped_lock lock(mutex_);
    pieces_.clear();
}

std::optional<std::size_t> Allocations::bytes_from(const void* address) {
    const auto place = reinterpret_cast<std::uintptr_t>(address);
    const std::scoped_lock lock(mutex_);
    const auto found = pieces_.lower_bound(place);
    if (found == pieces_.end() || place >= found->first + found->second.bytes) {
        return std::nullopt;
    }
    return found->first + found->second.bytes - place;
}

std::size_t Allocations::bytes_in_use() {
    const std::scoped_lock lock(mutex_);
    std::size_t bytes = 0;
    for (const auto& [start, piece] : pieces_) {
        bytes += piece.bytes;
    }
    return bytes;
}

}  // namespace heddle::cudart
