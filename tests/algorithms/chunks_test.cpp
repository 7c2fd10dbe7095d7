// K-means on chunks gives the bytes of k-means on the whole.
#include <algorithm>
#include <stdexcept>

#include "algorithms/devices.hpp"
#include "algorithms/rows.hpp"

namespace heddle::testing {
namespace {

class Chunked : public OnEachDevice {};
HEDDLE_ON_EACH_DEVICE(Chunked);

struct Case {
    std::uint32_t bands;
    KMeansOptions options;
};

const std::vector<Case> cases{
    {1, {.k = 4}},
    {1, {.k = 3, .max_iterations = 5, .trim = 2}},
    {1, {.k = 3, .max_iterations = 3, .seed = 5}},
    {3, {.k = 5, .max_iterations = 4, .standardize = true, .trim = 5}},
    {2, {.k = 3, .initial_centres = {0, 0, 900, 900, 0, 0}, .max_iterations = 4}},
};

struct Cut {
    std::uint32_t bands;
    std::uint32_t count = 2500;
    std::vector<float> values = made_rows<float>({count, bands, 4}, Spread::blobs);

    Stack part(std::size_t first, std::size_t length) const {
        return {{{.values = std::span(values).subspan(first * bands, length * bands),
                  .bands = bands,
                  .nodata = values[1],
                  .scale = bands == 1 ? -2.0 : 1}}};
    }

    /// Calls visit(chunk, first) from the last chunk to the first, with arrays that are spoiled afterwards.
    template <class Visit>
    void for_each_chunk(std::size_t length, const Visit& visit) const {
        for (std::size_t end = count; end > 0; end -= std::min(end, length)) {
            const std::size_t first = end - std::min(end, length);
            std::vector<float> copy(&values[first * bands], values.data() + (end * bands));
            Stack chunk = part(0, 0);
            chunk.layers[0].values = copy;
            visit(chunk, first);
            std::ranges::fill(copy, 1e9F);
        }
    }

    Chunks chunks(std::function<void(const Feed&)> add_all) const { return {part(0, 0), count, std::move(add_all)}; }
};

TEST_P(Chunked, ChunksThatAreKeptOrReadAgain) {
    for (auto [bands, options] : cases) {
        const Cut cut{bands};
        const KMeansResult expected = kmeans(cut.part(0, cut.count), options, Device::cpu());
        for (const std::uint64_t memory : {0, 9000}) {
            SCOPED_TRACE(std::to_string(bands) + " bands in " + std::to_string(memory));
            options.memory_bytes = memory;
            int readings = 0;
            const Chunks chunks = cut.chunks([&](const Feed& feed) {
                ++readings;
                cut.for_each_chunk(777, [&](const Stack& chunk, std::size_t first) { feed.add(chunk, first); });
            });
            expect_same(kmeans(chunks, options, queue()), expected);
            EXPECT_EQ(readings == (options.trim == 0 ? 1 : 2), memory == 0);
            expect_same(kmeans(cut.part(0, cut.count), options, queue()), expected);
        }
    }
}

TEST_P(Chunked, SummariesFromElsewhereBesideChunksAtHand) {
    for (const auto& [bands, options] : cases) {
        const Cut cut{bands};
        const Chunks chunks = cut.chunks([&](const Feed& feed) {
            const Bytes pass = feed.pass();
            Bytes merged = run_pass(pass, cut.part(0, 0), 0, Device::cpu());
            cut.for_each_chunk(900, [&](const Stack& chunk, std::size_t first) {
                if (first == 700) {
                    feed.add(chunk, first);
                } else {
                    merged = merge_summaries(run_pass(pass, chunk, first, queue()), merged);
                }
            });
            feed.add_summary(merged);
        });
        expect_same(kmeans(chunks, options, Device::cpu()), kmeans(cut.part(0, cut.count), options, Device::cpu()));
    }
}

TEST_P(Chunked, OneBandThatDoesNotFitKeepsItsLabels) {
    const Cut cut{1};
    KMeansOptions options{.k = 5, .return_labels = true};
    const KMeansResult expected = kmeans(cut.part(0, cut.count), options, Device::cpu());
    options.memory_bytes = 3000;
    expect_same(kmeans(cut.part(0, cut.count), options, queue()), expected);
}

TEST(ChunkedInput, AWrongFeedIsRefused) {
    const Cut cut{2, 100};
    const auto refuses = [&](const std::function<void(const Feed&)>& add_all, const std::string& words) {
        expect_refusal([&] { kmeans(cut.chunks(add_all), {.k = 2}, Device::cpu()); }, words);
    };
    refuses([&](const Feed& feed) { feed.add(cut.part(0, 60), 0); },
            "each of its 100 cells once in every pass, but got 60");
    refuses(
        [&](const Feed& feed) {
            feed.add(cut.part(0, 50), 0);
            feed.add(cut.part(50, 50), 0);
        },
        "some twice");
    refuses([&](const Feed& feed) { feed.add(cut.part(0, 60), 41); }, "a chunk of 60 from index 41");
    refuses([&](const Feed& feed) { feed.add({{{cut.values, 4}}}, 0); }, "but got one of 4 x float32");
    refuses([&](const Feed& feed) { feed.add_summary(feed.pass()); }, "Expected a summary");
    refuses(
        [&](const Feed& feed) {
            Bytes pass = feed.pass();
            pass[40] ^= std::byte{1};
            run_pass(pass, cut.part(0, 100), 0);
        },
        "damaged");
    Bytes first;
    refuses(
        [&](const Feed& feed) {
            first = first.empty() ? run_pass(feed.pass(), cut.part(0, 100), 0) : first;
            feed.add_summary(first);
        },
        "of one pass");
    expect_refusal([&] { kmeans(cut.chunks({}), {.k = 2, .return_labels = true}); }, "writes no labels");
    EXPECT_THROW(kmeans(cut.chunks([](const Feed&) { throw std::out_of_range("disk"); }), {.k = 2}), std::out_of_range);
}

}  // namespace
}  // namespace heddle::testing
