#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <span>

#include "cuda/context.hpp"
#include "cuda/event.hpp"

namespace heddle::cuda {

/// Copies between pageable memory and a GPU. The driver does that on one thread, at a fraction of the link's speed;
/// here several threads each move a piece through a pinned slot, while the link carries other pieces.
class Staging {
public:
    explicit Staging(Context& context) : context_(context) {}

    /// Returns when `source` may be reused.
    void upload(Stream& stream, Address destination, std::span<const std::byte> source);
    /// Returns when the bytes have arrived.
    void download(Stream& stream, Address source, std::span<std::byte> destination);

private:
    struct Slot {
        explicit Slot(Context& context);

        Event copied;  ///< After the GPU's latest copy to or from it.
        void* memory = nullptr;
    };
    using Slots = std::list<Slot>;

    /// Calls copy(slot, first, bytes) for each piece of a transfer.
    template <class Copy>
    void for_each_piece(const Stream& stream, std::size_t bytes, std::size_t bytes_per_thread, const Copy& copy);
    /// Moves a slot into `taken`. A copy on `stream` may still be using it.
    void take_slot(const Stream& stream, Slots& taken);

    Context& context_;
    std::mutex mutex_;
    Slots slots_;  ///< Those that no thread holds, the longest unused first. They are never freed.
    std::size_t slot_count_ = 0;
};

}  // namespace heddle::cuda
