// One kernel that labels cells and adds them up, for few bands and centres. Its macros are BANDS, CENTRES (at least as
// many as there are), WEIGHTED, TERM, and COPIES of each sum in shared memory.
#include "algorithms/kmeans/bands/gpu/device.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::kmeans::bands;

namespace {

using Term = TERM;
using Row = Packed<Value, BANDS>;

constexpr uint32_t columns = BANDS + WEIGHTED;
constexpr uint32_t places = busy_places<Term>;
/// A cluster's count, and then its digits by place and column.
constexpr uint32_t sums_per_cluster = 1 + (places * columns);
constexpr uint32_t batch = fused_batch_for(sizeof(Row));
constexpr uint32_t index_bits = CENTRES <= 8 ? 3 : (CENTRES <= 16 ? 4 : fused_index_bits);

template <class Real>
__device__ __forceinline__ const FusedBands<Real>& bands_in(const FusedSieve& sieve) {
    if constexpr (sizeof(Real) == sizeof(float)) {
        return sieve.narrow;
    } else {
        return sieve.wide;
    }
}

/// `norms` is in shared memory. `stored` is the row in global memory.
__device__ __forceinline__ int32_t label_of(const Row& row, const Row* stored, const FusedSieve& sieve,
                                            const float* norms, const CentresView& centres) {
    float z[BANDS];
    float norm = 0;
#pragma unroll
    for (uint32_t band = 0; band < BANDS; ++band) {
        z[band] =
            row_in_frame(row.values[band], bands_in<Value>(sieve).origin[band], bands_in<Value>(sieve).gains[band]);
        norm = fmaf(z[band], z[band], norm);
    }
    Podium podium;
#pragma unroll
    for (uint32_t centre = 0; centre < CENTRES; ++centre) {
        float score = sieve.constants[centre];
#pragma unroll
        for (uint32_t band = 0; band < BANDS; ++band) {
            score = fmaf(z[band], sieve.centres[centre][band], score);
        }
        score = Podium::marked<index_bits>(score, centre);
        if (centre == 0) {
            podium.best = score;
        } else {
            podium.enter(score);
        }
    }
    const uint32_t best = podium.mark_of_best<index_bits>();
    if (podium.second > sieve.margin.threshold(podium.best, norm, norms[best])) {
        return static_cast<int32_t>(best);
    }
    return isnan(norm) ? no_label : exact_label_of(stored->values, centres);
}

/// Calls visit(cell, row, label).
template <class Visit>
__device__ __forceinline__ void for_each_labelled(const RowsView& rows, const FusedSieve& sieve,
                                                  const float* given_norms, const CentresView& centres,
                                                  const Visit& visit) {
    __shared__ float norms[most_fused_centres];
    if (threadIdx.x < most_fused_centres) {
        norms[threadIdx.x] = given_norms[threadIdx.x];
    }
    __syncthreads();
    const Row* stored = static_cast<const Row*>(rows.values);
    constexpr uint32_t tile = usual_threads * batch;
    for (uint32_t first = (blockIdx.x * tile) + threadIdx.x; first < rows.count; first += gridDim.x * tile) {
        Row held[batch];
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            held[index] = stored[min(first + (index * usual_threads), rows.count - 1)];
        }
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            if (const uint32_t cell = first + (index * usual_threads); cell < rows.count) {
                visit(cell, held[index], label_of(held[index], stored + cell, sieve, norms, centres));
            }
        }
    }
}

__device__ __noinline__ void add_rests(const RowsView rows, uint32_t cell, const TableView table, uint32_t cluster) {
    for (uint32_t column = 0; column < columns; ++column) {
        add_rest(table, cluster, places, column,
                 rest_after(table, places, column, term_of<Value>(rows, cell, column, nullptr)), add_to);
    }
}

}  // namespace

__global__ void __launch_bounds__(usual_threads)
    label_fused(const RowsView rows, const FusedSieve sieve, const float* norms, const CentresView centres,
                int32_t* labels) {
    for_each_labelled(rows, sieve, norms, centres,
                      [&](uint32_t cell, const Row&, int32_t label) { labels[cell] = label; });
}

/// No block may get more cells than most_digits_in_word for each copy.
__global__ void __launch_bounds__(usual_threads)
    add_fused(const RowsView rows, const FusedSieve sieve, const float* norms, const CentresView centres,
              const TableView table) {
    extern __shared__ uint32_t held[];
    const uint32_t sums = centres.count * sums_per_cluster;
    for (uint32_t index = threadIdx.x; index < sums * COPIES; index += usual_threads) {
        held[index] = 0;
    }
    for_each_labelled(rows, sieve, norms, centres, [&](uint32_t cell, const Row& row, int32_t label) {
        if (label == no_label) {
            return;
        }
        uint32_t* own = held + (label * (sums_per_cluster * COPIES)) + (threadIdx.x % COPIES);
        atomicAdd(own, 1);
        const Term weight = WEIGHTED ? rows.weights[cell] : 1;
        KeyOf<Term> rests = 0;
#pragma unroll
        for (uint32_t column = 0; column < columns; ++column) {
            Term term = column < BANDS ? weight * row.values[column % BANDS] : weight;
#pragma unroll
            for (uint32_t place = 0; place < places; ++place) {
                atomicAdd(own + ((1 + (place * columns) + column) * COPIES),
                          take_biased_digit(term, bands_in<Term>(sieve).rounders[place][column]));
            }
            rests |= same_bits<KeyOf<Term>>(term);
        }
        if (same_bits<Term>(rests) != 0) {
            add_rests(rows, cell, table, label);
        }
    });
    __syncthreads();

    for (uint32_t sum = threadIdx.x; sum < sums; sum += usual_threads) {
        const uint32_t cluster = sum / sums_per_cluster;
        const bool is_count = sum % sums_per_cluster == 0;
        const uint32_t digit = is_count ? 0 : (sum % sums_per_cluster) - 1;
        const uint32_t place = digit / columns;
        const uint32_t column = digit % columns;
        const uint32_t bias = is_count ? 0 : low_word_of(rounder_for<Term>(table.exponent(place, column)));
        int64_t total = 0;
#pragma unroll 8
        for (uint32_t step = 0; step < COPIES; ++step) {
            const uint32_t copy = (step + threadIdx.x) % COPIES;
            const uint32_t count = held[(cluster * sums_per_cluster * COPIES) + copy];
            total += static_cast<int32_t>(held[(sum * COPIES) + copy] - (count * bias));
        }
        if (total != 0) {
            add_to(is_count ? table.counts + cluster : table.word(cluster, place, column), total);
        }
    }
}
