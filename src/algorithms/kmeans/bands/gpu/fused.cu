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

template <class Real>
__device__ __forceinline__ const FusedBands<Real>& bands_in(const FusedSieve& sieve) {
    if constexpr (sizeof(Real) == sizeof(float)) {
        return sieve.narrow;
    } else {
        return sieve.wide;
    }
}

/// A thread's cells. No branch divides their scoring, so they share each centre's load.
struct Batch {
    uint32_t first;
    Row rows[batch];
    Podium podiums[batch];
    float norms[batch];
    int32_t labels[batch];

    __device__ __forceinline__ uint32_t cell(uint32_t index) const { return first + (index * usual_threads); }

    /// Says whether even the margin of the farthest centre settles every label.
    __device__ __forceinline__ bool sift(const FusedSieve& sieve) {
        const FusedBands<Value>& frame = bands_in<Value>(sieve);
        float z[batch][BANDS];
#pragma unroll
        for (uint32_t at = 0; at < batch * BANDS; ++at) {
            const uint32_t band = at % BANDS;
            z[at / BANDS][band] = row_in_frame(rows[at / BANDS].values[band], frame.origin[band], frame.gains[band]);
        }
#pragma unroll
        for (uint32_t at = 0; at < CENTRES * batch; ++at) {
            const uint32_t centre = at / batch;
            float score = sieve.constants[centre];
#pragma unroll
            for (uint32_t band = 0; band < BANDS; ++band) {
                score = fmaf(z[at % batch][band], sieve.centres[centre][band], score);
            }
            score = Podium::marked(score, sieve.marks, centre);
            if (centre == 0) {
                podiums[at % batch] = {score, worst_score};
            } else {
                podiums[at % batch].enter(score);
            }
        }
        bool are_sure = true;
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            norms[index] = 0;
#pragma unroll
            for (uint32_t band = 0; band < BANDS; ++band) {
                norms[index] = fmaf(z[index][band], z[index][band], norms[index]);
            }
            labels[index] = static_cast<int32_t>(podiums[index].mark_of_best(sieve.marks));
            are_sure &= sieve.widest_margin.clears(podiums[index].best, podiums[index].second, norms[index]);
        }
        return are_sure;
    }
};

/// With the bands known, it needs fewer registers than exact_label_of(), which its callers must keep free.
__device__ __noinline__ int32_t settle(const Row* row, const double* centres, const double* factors, uint32_t count) {
    return exact_label(row->values, {centres, factors, count, BANDS}, [](uint32_t) { return true; });
}

/// Calls visit(batch). Its cells past the last have no label.
template <class Visit>
__device__ __forceinline__ void for_each_batch(const RowsView& rows, const FusedSieve& sieve, const float* given_norms,
                                               const CentresView& centres, const Visit& visit) {
    __shared__ float norms[most_fused_centres];
    if (threadIdx.x < most_fused_centres) {
        norms[threadIdx.x] = given_norms[threadIdx.x];
    }
    __syncthreads();
    const Row* stored = static_cast<const Row*>(rows.values);
    constexpr uint32_t tile = usual_threads * batch;
    Batch held;
    for (held.first = (blockIdx.x * tile) + threadIdx.x; held.first < rows.count; held.first += gridDim.x * tile) {
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            held.rows[index] = stored[min(held.cell(index), rows.count - 1)];
        }
        if (!held.sift(sieve) || held.cell(batch - 1) >= rows.count) {
#pragma unroll
            for (uint32_t index = 0; index < batch; ++index) {
                const Podium podium = held.podiums[index];
                int32_t& label = held.labels[index];
                if (held.cell(index) >= rows.count || isnan(held.norms[index])) {
                    label = no_label;
                } else if (!(podium.second > sieve.margin.threshold(podium.best, held.norms[index], norms[label]))) {
                    label = settle(stored + held.cell(index), centres.values, centres.factors, centres.count);
                }
            }
        }
        visit(held);
    }
}

/// Adds a cell's busy places to `sums`. Says whether a term has more, or is no number.
__device__ __forceinline__ bool add_digits(uint32_t* sums, const Row& row, Term weight, const FusedSieve& sieve) {
    atomicAdd(sums, 1);
    KeyOf<Term> rests = 0;
#pragma unroll
    for (uint32_t column = 0; column < columns; ++column) {
        Term term = column < BANDS ? weight * row.values[column % BANDS] : weight;
#pragma unroll
        for (uint32_t place = 0; place < places; ++place) {
            atomicAdd(sums + ((1 + (place * columns) + column) * COPIES),
                      take_biased_digit(term, bands_in<Term>(sieve).rounders[place][column]));
        }
        rests |= same_bits<KeyOf<Term>>(term);
    }
    return same_bits<Term>(rests) != 0;
}

__device__ __noinline__ void add_rests(const RowsView rows, uint32_t cell, const TableView table, uint32_t cluster) {
#pragma unroll 1
    for (uint32_t column = 0; column < columns; ++column) {
        add_rest(table, cluster, places, column,
                 rest_after(table, places, column, term_of<Value>(rows, cell, column, nullptr)), add_to);
    }
}

}  // namespace

__global__ void __launch_bounds__(usual_threads)
    label_fused(const RowsView rows, const FusedSieve sieve, const float* norms, const CentresView centres,
                int32_t* labels) {
    for_each_batch(rows, sieve, norms, centres, [&](const Batch& cells) {
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            if (cells.cell(index) < rows.count) {
                labels[cells.cell(index)] = cells.labels[index];
            }
        }
    });
}

/// No block may get more cells than most_digits_in_word for each copy.
__global__ void __launch_bounds__(usual_threads)
    add_fused(const RowsView rows, const FusedSieve sieve, const float* norms, const CentresView centres,
              const TableView table) {
    // Cells with no label are added to a spare cluster, before the first, which is cheaper than a branch.
    extern __shared__ uint32_t with_spare[];
    uint32_t* const held = with_spare + (sums_per_cluster * COPIES);
    const uint32_t sums = centres.count * sums_per_cluster;
    for (uint32_t index = threadIdx.x; index < sums * COPIES; index += usual_threads) {
        held[index] = 0;
    }
    for_each_batch(rows, sieve, norms, centres, [&](const Batch& cells) {
        uint32_t* const own = held + (threadIdx.x % COPIES);
        bool has_rests[batch];
        bool has_any = false;
#pragma unroll
        for (uint32_t index = 0; index < batch; ++index) {
            const Term weight = WEIGHTED ? rows.weights[min(cells.cell(index), rows.count - 1)] : 1;
            has_rests[index] = add_digits(own + (cells.labels[index] * int32_t{sums_per_cluster * COPIES}),
                                          cells.rows[index], weight, sieve);
            has_any |= has_rests[index];
        }
        if (has_any) {
#pragma unroll
            for (uint32_t index = 0; index < batch; ++index) {
                if (has_rests[index] && cells.labels[index] != no_label) {
                    add_rests(rows, cells.cell(index), table, cells.labels[index]);
                }
            }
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
