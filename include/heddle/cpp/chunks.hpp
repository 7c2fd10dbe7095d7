// K-means on cells that are not all at hand: too many for memory, or in other processes.
#pragma once

#include <heddle/heddle.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <heddle/cpp/kmeans.hpp>
#include <span>
#include <vector>

namespace heddle {

using Bytes = std::vector<std::byte>;

namespace detail {

inline Bytes take_bytes(heddle_bytes* bytes) {
    const Handle<heddle_bytes, heddle_bytes_release> owner(bytes);
    const auto* start = static_cast<const std::byte*>(heddle_bytes_get(bytes));
    return {start, start + heddle_bytes_size(bytes)};
}

}  // namespace detail

/// Takes the cells of one pass. It lives until the function that was given it returns.
class Feed {
public:
    explicit Feed(heddle_feed* feed) : feed_(feed) {}

    /// Returns when the arrays may be reused, while the work on them goes on.
    void add(const Stack& chunk, std::uint64_t first_cell) const {
        check(heddle_feed_add(feed_, detail::CStack(chunk).get(), first_cell));
    }

    /// For run_pass.
    Bytes pass() const { return detail::take_bytes(detail::result_of<heddle_bytes*>(heddle_feed_get_pass, feed_)); }

    void add_summary(std::span<const std::byte> summary) const {
        check(heddle_feed_add_summary(feed_, summary.data(), summary.size()));
    }

private:
    heddle_feed* feed_;
};

struct Chunks {
    Stack like;  ///< The layers of every chunk, with any number of cells.
    std::uint64_t cell_count = 0;
    /// Adds every cell once, in any order. It is called for each pass, unless the chunks fit in memory.
    std::function<void(const Feed&)> add_all;
};

inline KMeansResult kmeans(const Chunks& chunks, const KMeansOptions& options, const Queue& queue = {}) {
    detail::check_for_layers(options);
    const Chunks* user = &chunks;
    const heddle_feed_callback callback = [](void* given, heddle_feed* feed) {
        return detail::cancel_if_it_throws([&] { (*static_cast<const Chunks**>(given))->add_all(Feed(feed)); });
    };
    return detail::fit(options, 0, [&](auto... rest) {
        return heddle_kmeans_chunks(queue.handle(), detail::CStack(chunks.like).get(), chunks.cell_count, callback,
                                    static_cast<void*>(&user), rest...);
    });
}

/// Gives the chunk's summary.
inline Bytes run_pass(std::span<const std::byte> pass, const Stack& chunk, std::uint64_t first_cell,
                      const Queue& queue = {}, Placement* placement = nullptr) {
    heddle_bytes* summary = nullptr;
    check(heddle_pass_run(queue.handle(), pass.data(), pass.size(), detail::CStack(chunk).get(), first_cell, &summary,
                          placement));
    return detail::take_bytes(summary);
}

inline Bytes merge_summaries(std::span<const std::byte> one, std::span<const std::byte> other) {
    return detail::take_bytes(
        detail::result_of<heddle_bytes*>(heddle_summary_merge, one.data(), one.size(), other.data(), other.size()));
}

}  // namespace heddle
