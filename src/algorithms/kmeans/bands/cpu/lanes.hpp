// The sieve's steps at each SIMD level. A compiler would neither fuse their products here, nor keep a tile in registers
// from plain loops. Vectors go by reference, since a caller that is not yet inlined has another level.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace heddle::algorithms::kmeans::bands {

using Four [[gnu::vector_size(16)]] = float;

struct BaselineLanes {
    using Reals = Four;
    using Indices [[gnu::vector_size(16)]] = std::int32_t;
    static constexpr std::uint32_t count = 4;
    static constexpr std::uint32_t tile = 4;  ///< Centres that are scored at once.

    static void set(Reals& reals, float value) { reals = Reals{value, value, value, value}; }
    static void add_product(Reals& sum, const Reals& reals, float value) { sum += reals * value; }

    /// Keeps a loop that needs every register out of its caller.
    template <class Body>
    [[gnu::noinline, gnu::flatten]] static void apart(const Body& body) {
        body();
    }

    /// Of four_at(0), four_at(1) and so on.
    template <class FourAt>
    static void join(Reals& reals, const FourAt& four_at) {
        reals = four_at(0);
    }

    /// Keeps the two least scores, and the centre of the least.
    static void rank(Reals& best, Reals& second, Indices& label, const Reals& score, std::int32_t centre) {
        const Indices wins = score < best;
        const Reals loser = wins ? best : score;
        second = loser < second ? loser : second;
        label = wins ? Indices{} + centre : label;
        best = wins ? score : best;
    }
};

#ifdef __x86_64__

struct Avx2Lanes {
    using Reals [[gnu::vector_size(32)]] = float;
    using Indices [[gnu::vector_size(32)]] = std::int32_t;
    static constexpr std::uint32_t count = 8;
    static constexpr std::uint32_t tile = 4;

    [[gnu::target("avx2")]] static void set(Reals& reals, float value) { reals = _mm256_set1_ps(value); }
    [[gnu::target("avx2,fma")]] static void add_product(Reals& sum, const Reals& reals, float value) {
        sum = _mm256_fmadd_ps(reals, _mm256_set1_ps(value), sum);
    }
    template <class Body>
    [[gnu::target("avx2,fma"), gnu::noinline, gnu::flatten]] static void apart(const Body& body) {
        body();
    }
    template <class FourAt>
    [[gnu::target("avx2")]] static void join(Reals& reals, const FourAt& four_at) {
        reals = _mm256_set_m128(four_at(1), four_at(0));
    }
    [[gnu::target("avx2")]] static void rank(Reals& best, Reals& second, Indices& label, const Reals& score,
                                             std::int32_t centre) {
        label = score < best ? Indices{} + centre : label;
        second = _mm256_min_ps(second, _mm256_max_ps(best, score));
        best = _mm256_min_ps(score, best);
    }
};

struct Avx512Lanes {
    using Reals [[gnu::vector_size(64)]] = float;
    using Indices [[gnu::vector_size(64)]] = std::int32_t;
    static constexpr std::uint32_t count = 16;
    static constexpr std::uint32_t tile = 8;

    [[gnu::target("avx512f")]] static void set(Reals& reals, float value) { reals = _mm512_set1_ps(value); }
    [[gnu::target("avx512f")]] static void add_product(Reals& sum, const Reals& reals, float value) {
        sum = _mm512_fmadd_ps(reals, _mm512_set1_ps(value), sum);
    }
    template <class Body>
    [[gnu::target("avx512f,avx512vl,avx512dq,fma"), gnu::noinline, gnu::flatten]] static void apart(const Body& body) {
        body();
    }
    template <class FourAt>
    [[gnu::target("avx512f")]] static void join(Reals& reals, const FourAt& four_at) {
        reals = _mm512_maskz_broadcast_f32x4(0x000f, four_at(0));
        reals = _mm512_mask_broadcast_f32x4(reals, 0x00f0, four_at(1));
        reals = _mm512_mask_broadcast_f32x4(reals, 0x0f00, four_at(2));
        reals = _mm512_mask_broadcast_f32x4(reals, 0xf000, four_at(3));
    }
    [[gnu::target("avx512f")]] static void rank(Reals& best, Reals& second, Indices& label, const Reals& score,
                                                std::int32_t centre) {
        constexpr __mmask16 all = 0xffff;  // The unmasked forms trip a false warning in GCC 12.
        label = score < best ? Indices{} + centre : label;
        second = _mm512_maskz_min_ps(all, second, _mm512_maskz_max_ps(all, best, score));
        best = _mm512_maskz_min_ps(all, score, best);
    }
};

#endif

}  // namespace heddle::algorithms::kmeans::bands
