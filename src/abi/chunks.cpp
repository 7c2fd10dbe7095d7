#include <heddle/heddle.h>

#include <exception>
#include <memory>
#include <mutex>
#include <string>

#include "abi/clusters.hpp"
#include "abi/placement.hpp"
#include "abi/stacks.hpp"
#include "algorithms/kmeans/chunks/wire.hpp"
#include "algorithms/kmeans/single_pass.hpp"
#include "core/float_mode.hpp"

struct heddle_bytes {
    std::string bytes;
};

struct heddle_feed {
    heddle::algorithms::kmeans::Feed& feed;
    mutable std::mutex mutex{};
    /// A pass that lost a part of a chunk cannot go on, whatever the callback makes of the failure.
    std::exception_ptr failure{};

    template <class Add>
    void add(const Add& add_to_feed) {
        const std::scoped_lock lock(mutex);
        const heddle::core::StandardFloatMode float_mode;
        try {
            if (failure) {
                std::rethrow_exception(failure);
            }
            add_to_feed();
        } catch (...) {
            failure = std::current_exception();
            throw;
        }
    }
};

namespace heddle::abi {
namespace {

std::string_view read_bytes(const void* bytes, std::uint64_t size, std::string_view name) {
    return {required_span(static_cast<const char*>(bytes), size, name).data(), size};
}

}  // namespace
}  // namespace heddle::abi

namespace kmeans = heddle::algorithms::kmeans;
using heddle::abi::guarded;
using heddle::abi::read_bytes;
using heddle::abi::required;

heddle_status heddle_kmeans_chunks(heddle_queue* queue, const heddle_stack* like, uint64_t cell_count,
                                   heddle_feed_callback callback, void* user, const heddle_kmeans_options* options,
                                   heddle_clusters** clusters, heddle_placement* placement) {
    return guarded([&] {
        required(clusters, "heddle_kmeans_chunks: clusters");
        required(callback, "heddle_kmeans_chunks: callback");
        const heddle::algorithms::Stack format = heddle::abi::read_stack(like, "heddle_kmeans_chunks: like");
        const auto add_all = [&](kmeans::Feed& feed) {
            heddle_feed handle{feed};
            const bool is_cancelled = callback(user, &handle) != 0;
            if (handle.failure) {
                std::rethrow_exception(handle.failure);
            }
            if (is_cancelled) {
                heddle::core::fail(HEDDLE_ERROR_CANCELLED, "The call was cancelled while reading the chunks.");
            }
        };
        heddle::abi::fit(queue, {format, cell_count, add_all},
                         heddle::abi::read_options_for_layers(options, "heddle_kmeans_chunks: options"), *clusters,
                         placement);
    });
}

heddle_status heddle_feed_add(heddle_feed* feed, const heddle_stack* chunk, uint64_t first_cell) {
    return guarded([&] {
        required(feed, "heddle_feed_add: feed").add([&] {
            feed->feed.add(heddle::abi::read_stack(chunk, "heddle_feed_add: chunk"), first_cell);
        });
    });
}

heddle_status heddle_feed_get_pass(const heddle_feed* feed, heddle_bytes** pass) {
    return guarded([&] {
        heddle_bytes*& bytes = required(pass, "heddle_feed_get_pass: pass");
        const std::scoped_lock lock(required(feed, "heddle_feed_get_pass: feed").mutex);
        bytes = new heddle_bytes{feed->feed.encoded_pass()};
    });
}

heddle_status heddle_feed_add_summary(heddle_feed* feed, const void* summary, uint64_t summary_size) {
    return guarded([&] {
        required(feed, "heddle_feed_add_summary: feed").add([&] {
            feed->feed.add_summary(read_bytes(summary, summary_size, "heddle_feed_add_summary: summary"));
        });
    });
}

heddle_status heddle_pass_run(heddle_queue* queue, const void* pass, uint64_t pass_size, const heddle_stack* chunk,
                              uint64_t first_cell, heddle_bytes** summary, heddle_placement* placement) {
    return guarded([&] {
        required(summary, "heddle_pass_run: summary");
        const heddle::abi::PlacementOutput output(placement);
        auto result = std::make_unique<heddle_bytes>();
        output.write(
            kmeans::run_pass(heddle::abi::queue_or_auto(queue), read_bytes(pass, pass_size, "heddle_pass_run: pass"),
                             heddle::abi::read_stack(chunk, "heddle_pass_run: chunk"), first_cell, result->bytes));
        *summary = result.release();
    });
}

heddle_status heddle_summary_merge(const void* one, uint64_t one_size, const void* other, uint64_t other_size,
                                   heddle_bytes** merged) {
    return guarded([&] {
        required(merged, "heddle_summary_merge: merged");
        kmeans::Answer answer = kmeans::decode_answer(read_bytes(one, one_size, "heddle_summary_merge: one"));
        answer.merge(kmeans::decode_answer(read_bytes(other, other_size, "heddle_summary_merge: other")));
        *merged = new heddle_bytes{kmeans::encode(answer)};
    });
}

const void* heddle_bytes_get(const heddle_bytes* bytes) {
    return bytes == nullptr ? nullptr : bytes->bytes.data();
}

uint64_t heddle_bytes_size(const heddle_bytes* bytes) {
    return bytes == nullptr ? 0 : bytes->bytes.size();
}

void heddle_bytes_release(heddle_bytes* bytes) {
    delete bytes;
}
