// What a kernel can call, against known values. A GPU runs the same checks, which shows that the values are CUDA's.
#include <sstream>

#include "cpu/kernels.hpp"

namespace heddle::testing {
namespace {

// Leaves at the index of each check's line 1 if it held in every thread that reached it, and 2 if not.
constexpr const char* check_tools = R"(
    #define CHECK(...) atomicMax(results + __LINE__ - 1, (__VA_ARGS__) ? 1 : 2)
    // Hides a value from the compiler, which would otherwise work out the answer itself.
    template <class T> __device__ T live(T value) { volatile T copy = value; return copy; }
    __device__ bool near(double got, double expected, double tolerance = 1e-6) {
        return fabs(got - expected) <= tolerance * fabs(expected);
    }
    #line 1
)";

class Library : public Kernels {
protected:
    /// Runs the source's kernel `k(int* results)` on one block. Each CHECK must be reached, and must hold.
    static void expect_checks(const std::string& source, const Grid& grid = Grid(1, 1)) {
        constexpr std::size_t most_lines = 200;
        const std::vector<int> results = output_of<int>(check_tools + source, grid, most_lines);
        std::istringstream lines(source);
        std::size_t number = 0;
        for (std::string line; std::getline(lines, line); ++number) {
            EXPECT_EQ(results.at(number), line.find("CHECK(") == std::string::npos ? 0 : 1) << line;
        }
    }
};
HEDDLE_ON_CPU_AND_GPU(Library);

TEST_P(Library, VectorTypesAndIntegerFunctions) {
    expect_checks(R"(
        template <class T> __device__ bool laid_out(int size, int step) { return sizeof(T) == size && alignof(T) == step; }
        __global__ void k(int* results) {
            CHECK(laid_out<char3>(3, 1) && laid_out<uchar4>(4, 4) && laid_out<short4>(8, 8) && laid_out<int2>(8, 8));
            CHECK(laid_out<float3>(12, 4) && laid_out<float4>(16, 16) && laid_out<double2>(16, 16));
            CHECK(make_float4(1, 2, 3, 4).w == 4 && make_char1(-1).x == -1 && dim3(5).z == 1 && warpSize == 32);
            const dim3 block = blockDim;
            const uint3 thread = threadIdx;
            CHECK(block.x == 1 && thread.z == 0);
            CHECK(__clz(live(0)) == 32 && __clz(live(1)) == 31 && __clzll(live(0ll)) == 64 && __clz(live(-1)) == 0);
            CHECK(__ffs(live(0)) == 0 && __ffs(live(8)) == 4 && __ffsll(live(1ll << 40)) == 41);
            CHECK(__popc(live(0xf0f0)) == 8 && __popcll(live(~0ull)) == 64 && __brev(live(6)) == 0x60000000);
            CHECK(__mulhi(live(-2), 1 << 30) == -1 && __umulhi(live(~0u), ~0u) == ~1u);
            CHECK(__umul64hi(live(~0ull), 16) == 15 && __mul64hi(live(-1ll), 16) == -1);
            CHECK(__mul24(live(0x1ffffff), 3) == -3 && __umul24(live(0x1000002), 3) == 6);
            CHECK(__sad(live(-3), 4, 10) == 17 && __usad(live(3), 9, 1) == 7 && __rhadd(live(0x7fffffff), 2) == 0x40000001);
            CHECK(__byte_perm(live(0x33221100), 0x77665544, 0x0527) == 0x00552277);
            CHECK(__funnelshift_l(live(0x80000000), 1, 33) == 3 && __funnelshift_lc(live(7), 1, 33) == 7);
            CHECK(__funnelshift_r(live(2), 1, 33) == 0x80000001 && __funnelshift_rc(live(2), 9, 40) == 9);
            CHECK(__dp4a(live(0x01ff0203), 0x02020202, 10) == 20 && __dp4a(live(0xffu), 2u, 1u) == 511);
            CHECK(min(live(-1), 1u) == 1 && max(live(-1ll), 1ll) == 1 && abs(live(-5)) == 5 && llabs(live(-5ll)) == 5);
        })");
}

TEST_P(Library, PartsOfAWord) {
    expect_checks(R"(
        __global__ void k(int* results) {
            const unsigned a = live(0x80ff7f01), b = live(0xff020103);
            CHECK(__vadd4(a, b) == 0x7f018004 && __vaddus4(a, b) == 0xffff8004 && __vaddss4(a, b) == 0x80017f04);
            CHECK(__vsub2(a, b) == 0x81fd7dfe && __vsubus2(a, b) == 0x7dfe && __vsubss4(b, a) == 0x7f038202);
            CHECK(__vavgs4(a, b) == 0xbf014002 && __vavgu4(a, b) == 0xc0814002 && __vhaddu4(a, b) == 0xbf804002);
            CHECK(__vabs4(a) == 0x80017f01 && __vabsss4(a) == 0x7f017f01 && __vneg2(a) == 0x7f0180ff);
            CHECK(__vcmplts4(a, b) == 0xffff00ff && __vsetgtu4(a, b) == 0x00010100 && __vcmpeq2(a, a + 1) == 0xffff0000);
            CHECK(__vsadu4(a, b) == 508 && __vsads2(a, b) == 0x7e03 + 0x7dfe && __vmaxs4(a, b) == 0xff027f03);
            CHECK(__dp2a_lo(a, b, 1u) == 0x7f01 * 3 + 0x80ff + 1 && __dp2a_hi(int(a), int(b), 0) == 0x7f01 * 3);
            CHECK(__fns(a, 0, 2) == 8 && __fns(a, 30, -1) == 23 && __fns(a, 1, 0) == ~0u && __fns(a, 31, 2) == ~0u);
            bool first;
            CHECK(__vimin3_s32(a, b, 5) == a && __viaddmax_s32_relu(a, 1, -5) == 0 && __vibmax_u32(a, b, &first) == b && !first);
        })");
}

TEST_P(Library, HeadersOfConstantsComplexNumbersAndCopies) {
    expect_checks(R"(
        #include <cooperative_groups.h>
        #include <cooperative_groups/memcpy_async.h>
        #include <cuComplex.h>
        #include <cuda_pipeline.h>
        #include <math_constants.h>
        namespace cg = cooperative_groups;
        __device__ int table[] = {5, 6, 7, 8};
        __global__ void k(int* results) {
            CHECK(CUDART_PI_F == acosf(live(-1.0f)) && CUDART_LN2 == M_LN2 && isinf(CUDART_INF) && isnan(CUDART_NAN_F));
            const cuComplex a = make_cuComplex(live(3), 4), quotient = cuCdivf(a, cuConjf(a));
            CHECK(near(cuCabsf(a), 5) && cuCimagf(cuCmulf(a, a)) == 24 && near(quotient.x, -0.28) && near(quotient.y, 0.96));
            const cuDoubleComplex huge = make_cuDoubleComplex(live(1e300), 1e300);
            CHECK(near(cuCreal(cuCdiv(huge, huge)), 1));
            __shared__ int by_group[4], by_thread[2];
            cg::memcpy_async(cg::this_thread_block(), by_group, table, sizeof table);
            __pipeline_memcpy_async(by_thread + threadIdx.x, table + 2, sizeof(int));
            __pipeline_commit();
            __pipeline_wait_prior(0);
            cg::wait(cg::this_thread_block());
            CHECK(by_group[3 - threadIdx.x] == 8 - threadIdx.x && by_thread[threadIdx.x] == 7);
        })",
                  Grid(1, 2));
}

TEST_P(Library, MathFunctions) {
    expect_checks(R"(
        __global__ void k(int* results) {
            const float h = live(0.5f), nan = live(nanf(""));
            const double d = h;
            CHECK(sizeof(exp(h)) == 4 && sizeof(exp(d)) == 8 && sizeof(pow(h, 2)) == 4 && sizeof(max(h, d)) == 8);
            CHECK(near(expf(h), 1.6487212707) && near(log(d), -0.6931471805599453, 1e-15) && near(exp10f(h), 3.16227766));
            CHECK(near(sinf(h), 0.4794255386) && near(cos(h), 0.8775825619) && near(tanf(h), 0.5463024898));
            CHECK(near(tanhf(h), 0.4621171573) && near(erff(h), 0.5204998778) && near(tgamma(d), 1.7724538509));
            CHECK(near(atan2f(h, -h), 2.3561944902) && near(hypot(3 * d, 4 * d), 2.5) && near(rsqrtf(h), 1.4142135624));
            CHECK(near(__expf(h), 1.6487212707, 1e-5) && near(__powf(h, 3), 0.125, 1e-5) && near(__fdividef(1, h), 2));
            CHECK(roundf(5 * h) == 3 && rintf(5 * h) == 2 && floorf(-h) == -1 && lroundf(-h) == -1 && llrint(3 * d) == 2);
            CHECK(fmodf(-11 * h, 2) == -1.5f && remainderf(11 * h, 2) == -h && fdimf(h, 2) == 0 && ldexpf(h, 4) == 8);
            CHECK(fminf(nan, h) == h && max(h, nan) == h && __saturatef(nan) == 0 && __saturatef(3 * h) == 1);
            CHECK(isnan(nan) && isinf(1 / (h - h)) && !isfinite(nan) && signbit(-h) && abs(-h) == h);
            int exponent;
            float whole, sine, cosine;
            CHECK(frexpf(24 * h, &exponent) == 0.75f && exponent == 4 && modff(-5 * h, &whole) == -h && whole == -2);
            sincospif(h / 3, &sine, &cosine);
            CHECK(near(sine, 0.5) && near(cosine, 0.8660254038) && sinpi(2e9 * d) == 0 && cospif(6 * h) == -1);
            CHECK(near(erfinv(d), 0.4769362762044699, 1e-14) && near(erfinvf(-h / 4), -0.1112354818));
            CHECK(near(normcdfinv(live(0.975)), 1.959963984540054, 1e-14) && near(normcdff(h), 0.6914624613));
            CHECK(near(erfc(erfcinv(live(1e-300))), 1e-300, 1e-11) && isinf(erfinv(2 * d)) && isnan(erfinv(3 * d)));
            CHECK(near(erfcx(60 * d), 0.01879588886141675, 1e-14) && near(norm3df(2 * h, 2, 2), 3));
            const float sides[] = {2 * h, 2, 2};
            CHECK(near(normf(3, sides), 3) && near(rnormf(3, sides), 1 / 3.0) && scalbln(d, 3) == 4 && __isnanf(nan));
            CHECK(near(jn(2, 2 * d), 0.1149034849319005, 1e-11) && near(yn(2, 2 * d), -1.650682606816254, 1e-11));
            CHECK(near(cyl_bessel_i0(2 * d), 1.266065877752008, 1e-14) && near(cyl_bessel_i1f(-20 * h), -2670.988304));
        })");
}

TEST_P(Library, RoundingIsAsAsked) {
    expect_checks(R"(
        __global__ void k(int* results) {
            const float one = live(1.0f), step = 0x1p-23f, tiny = 0x1p-60f, most = live(0x1.fffffep127f);
            CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_ru(2.5f * one) == 3 && __float2int_rd(-one / 2) == -1);
            CHECK(__float2int_rz(most) == 0x7fffffff && __float2uint_rz(-one) == 0 && __float2ull_rn(most) == ~0ull);
            CHECK(__float2int_rn(live(nanf(""))) == 0 && __double2int_rn(-1e30 * one) == -0x7fffffff - 1);
            CHECK(__int2float_rn(live(16777217)) == 16777216 && __int2float_ru(live(16777217)) == 16777218);
            CHECK(__uint2float_rz(live(~0u)) == 4294967040.0f && __ll2double_rd(live(~0ull >> 1)) == 0x1p63 - 1024);
            CHECK(__double2float_rz(live(1e300)) == most && __double2float_ru(live(1e-300)) == 0x1p-149f);
            CHECK(__fadd_ru(one, tiny) == 1 + step && __fsub_rz(one, tiny) == 1 - step / 2 && __fadd_rd(one, tiny) == 1);
            CHECK(__fadd_rz(most, most) == most && __fmul_rd(most, 2) == most && signbit(__fsub_rd(one, live(1.0f))));
            CHECK(__fdiv_rd(one, 3) == 0x1.555554p-2f && __fdiv_ru(one, -3) == -0x1.555554p-2f && isinf(__frcp_rz(one - 1)));
            CHECK(__fsqrt_ru(2 * one) == 0x1.6a09e8p0f && __fsqrt_rd(4 * one) == 2 && __fmaf_ru(tiny, tiny, one) == 1 + step);
            CHECK(__dmul_ru(live(1e-300), 1e-300) == 0x1p-1074 && __ddiv_ru(one, 3) == 0x1.5555555555556p-2);
            const float x = live(1 + 0x1p-12f);
            const double y = live(1 + 0x1p-27);
            CHECK(__fadd_rn(__fmul_rn(x, x), -1) == 0x1p-11f && fmaf(x, x, -1) == 0x1p-11f + 0x1p-24f);
            CHECK(__dmul_rn(y, y) - 1 == 0x1p-26 && __dadd_rn(y * y, -1) == 0x1p-26);
            CHECK(__fma_ru(y, y, 0) == 1 + 0x1p-26 + 0x1p-52 && __fma_rz(y, -y, 0) == -1 - 0x1p-26 && __fma_rd(y, y, -1) > 0x1p-26);
            CHECK(__float_as_int(one) == 0x3f800000 && __double2hiint(one) == 0x3ff00000);
            CHECK(__uint_as_float(live(0xc0000000)) == -2 && __hiloint2double(live(0x3ff00000), -1) == 1 + 0x1p-20 - 0x1p-52);
        })");
}

TEST_P(Library, WarpsOfA2DBlockExchangeValues) {
    expect_checks(R"(
        __global__ void k(int* results) {
            const int rank = threadIdx.y * 8 + threadIdx.x, lane = rank % 32, first = rank - lane;
            CHECK(__shfl_sync(~0u, rank, 35) == first + 3 && __shfl_sync(~0u, rank, -1, 8) == (rank | 7));
            CHECK(__shfl_up_sync(~0u, rank * 0.5f, 3, 16) == (lane % 16 < 3 ? rank : rank - 3) * 0.5f);
            CHECK(__shfl_down_sync(~0u, rank / 3.0, 5, 8) == (lane % 8 > 2 ? rank : rank + 5) / 3.0);
            CHECK(__shfl_xor_sync(~0u, (long long)rank << 30, 17) == (long long)(rank ^ 17) << 30);
            CHECK(__shfl_xor_sync(~0u, rank, 8, 8) == (rank & ~8));
            CHECK(__ballot_sync(~0u, lane % 2) == 0xaaaaaaaa && __any_sync(~0u, rank == 40) == (first == 32));
            CHECK(__all_sync(~0u, rank < 40) == (first == 0));
            CHECK(__match_any_sync(~0u, lane / 4 * 0.1) == 0xfu << (lane & ~3));
            int same;
            CHECK(__match_all_sync(~0u, first, &same) == ~0u && same && __match_all_sync(~0u, lane, &same) == 0 && !same);
        #if __CUDA_ARCH__ >= 800 || defined(__HEDDLE_CPU__)
            const bool reduced = __reduce_add_sync(~0u, lane) == 496 && __reduce_min_sync(~0u, -lane) == -31 &&
                                 __reduce_or_sync(~0u, 1u << lane) == ~0u;
        #else
            const bool reduced = true;
        #endif
            CHECK(reduced);
            CHECK(__syncthreads_count(rank < 5) == 5 && __syncthreads_or(rank == 63) && !__syncthreads_and(rank));
        })",
                  Grid({1, 1, 1}, {8, 8, 1}));
}

TEST_P(Library, Atomics) {
    expect_checks(R"(
        __device__ double total;
        __device__ unsigned long long bits;
        __device__ float4 four = {0, 0, 0, 0.5f};
        __device__ float atomicMax(float* at, float value) { return __int_as_float(atomicMax((int*)at, __float_as_int(value))); }
        __global__ void k(int* results) {
            __shared__ int least, most, winners, owner;
            __shared__ unsigned up, down;
            __shared__ float sum, top;
            const int i = threadIdx.x;
            if (i == 0) sum = top = least = most = winners = owner = up = down = 0;
            __syncthreads();
            atomicMin(&least, -i), atomicMax_block(&most, i - 9), atomicInc(&up, 6), atomicDec(&down, 6);
            atomicAdd(&sum, 0.5f), atomicAdd_system(&total, i), atomicXor(&bits, 1ull << i % 64), atomicMax(&top, i);
            if (atomicCAS(&owner, 0, i + 1) == 0) atomicSub(&winners, 1);
            __threadfence();
            __syncthreads();
            if (i != 0) return;
            CHECK(least == -99 && most == 90 && up == 2 && down == 5 && winners == -1 && top == 99);
            CHECK(__ldcg(&total) == 4950 && bits == ~0ull << 36);
            CHECK(atomicExch(&sum, 3) == 50 && sum == 3 && atomicOr(&most, 1) == 90 && atomicAnd(&most, 7) == 91);
        #if __CUDA_ARCH__ >= 900 || defined(__HEDDLE_CPU__)
            atomicAdd(&four, make_float4(1, 2, 3, 4));
        #else
            four.w += 4;
        #endif
            CHECK(four.w == 4.5f);
        })",
                  Grid(1, 100));
}

TEST_P(Library, HalfAndBfloat16) {
    expect_checks(R"(
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        __device__ int bits(half x) { return __half_as_ushort(x); }
        __device__ int bits(nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
        __global__ void k(int* results) {
            // Every finite number survives a round trip, and every point midway between two goes to the even one.
            for (int i = threadIdx.x; i < 0x7bff; i += 32) {
                const float low = __ushort_as_half(i), mid = (low + __half2float(__ushort_as_half(i + 1))) / 2;
                CHECK(bits(__float2half(-low)) == (i | 0x8000) && bits(__float2half(mid)) == i + i % 2);
                CHECK(bits(__float2half_rz(mid)) == i && bits(__float2half_rd(-mid)) == 0x8001 + i);
                CHECK(bits(__double2half(mid * (1 + 0x1p-40))) == i + 1 && bits(__double2half(mid * (1 - 0x1p-40))) == i);
                CHECK(bits(__float2bfloat16(__int_as_float(i << 16 | 0x8000))) == i + i % 2);
            }
            const half one = live(1.0f), three = live(3);
            CHECK(bits(one) == 0x3c00 && float(__ushort_as_half(live(1))) == 0x1p-24f && bits(one / three) == 0x3555);
            CHECK(bits(half(live(65520.0f))) == 0x7c00 && bits(__float2half_rz(live(1e9f))) == 0x7bff);
            CHECK(__hisnan(half(live(nanf("")))) && __hisinf(-one / (one - one)) == -1 && int(three / half(-2)) == -1);
            CHECK(one < three && __hmax(one, three) == three && hsqrt(three * three) == three && __hneu(one, three));
            // The product lies midway, and only the least bits of the sum say which way to go.
            CHECK(float(__hfma(three, half(683), half(0x1p-24f))) == 2050 && float(three * half(683)) == 2048);
            const half2 pair = __hfma2(__floats2half2_rn(1, 2), __half2half2(three), __halves2half2(one, three));
            CHECK(__low2float(pair) == 4 && __half22float2(pair).y == 9 && sizeof(pair) == 4 && alignof(half2) == 4);
            CHECK(__half2int_rn(__shfl_xor_sync(~0u, __int2half_rn(threadIdx.x), 1)) == (threadIdx.x ^ 1));
            const nv_bfloat16 big = live(256.0f);
            CHECK(bits(big) == 0x4380 && big + nv_bfloat16(1.0f) == big && float(big + nv_bfloat16(3.0f)) == 260);
            CHECK(bits(__int2bfloat16_rn(live(0x40400001))) == 0x4e81 && __high2float(__floats2bfloat162_rn(1, 2)) == 2);
            volatile half kept = one;
            kept = three;
            half copy;
            copy = kept;
            CHECK(copy == three && __hgt2_mask(pair, __float2half2_rn(5)) == 0xffff0000 && bits(__hfma_relu(one, -three, one)) == 0);
            __shared__ half sum;
            if (threadIdx.x == 0) sum = 0;
            __syncthreads();
            atomicAdd(&sum, three);
            __syncthreads();
            CHECK(float(sum) == 96);
        })",
                  Grid(1, 32));
}

TEST_P(Library, CooperativeGroups) {
    expect_checks(R"(
        #include <cooperative_groups.h>
        #include <cooperative_groups/reduce.h>
        #include <cooperative_groups/scan.h>
        namespace cg = cooperative_groups;
        __device__ int sum_of(cg::thread_group group, int* parts, int value) {
            for (int half = group.size() / 2; half > 0; half /= 2) {
                parts[group.thread_rank()] = value;
                group.sync();
                value += parts[group.thread_rank() ^ half];
                group.sync();
            }
            return value;
        }
        __global__ void k(int* results) {
            __shared__ int parts[64];
            const cg::thread_block block = cg::this_thread_block();
            const int i = block.thread_rank();
            CHECK(i == threadIdx.y * 16 + threadIdx.x && block.size() == 64 && cg::this_grid().thread_rank() == i);
            CHECK(sum_of(block, parts, i) == 2016);
            CHECK(sum_of(cg::tiled_partition(block, 4), parts + (i & ~3), i) == (i & ~3) * 4 + 6);
            const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
            const auto tile = cg::tiled_partition<8>(warp);
            CHECK(warp.meta_group_rank() == i / 32 && tile.meta_group_rank() == i % 32 / 8 && tile.meta_group_size() == 4);
            CHECK(tile.shfl(i, 2) == (i & ~7) + 2 && tile.shfl_down(i, 1) == min(i + 1, i | 7));
            CHECK(tile.shfl_up(make_int3(0, 0, i), 1).z == max(i - 1, i & ~7) && tile.shfl_xor(i, 1) == (i ^ 1));
            CHECK(tile.ballot(i % 2) == 0xaa && tile.any(i == 9) == (i / 8 == 1) && tile.all(i > 0) == (i > 7));
            CHECK(cg::reduce(warp, 0.5f, cg::plus<float>()) == 16 && cg::reduce(tile, i, cg::greater<int>()) == (i | 7));
            CHECK(cg::inclusive_scan(tile, 2) == i % 8 * 2 + 2 && cg::exclusive_scan(warp, 1) == i % 32);
            const cg::coalesced_group thirds = cg::labeled_partition(warp, i % 32 % 3), odd = cg::binary_partition(tile, i % 2);
            CHECK(thirds.meta_group_rank() == i % 32 % 3 && thirds.thread_rank() == i % 32 / 3 && thirds.meta_group_size() == 3);
            CHECK(odd.meta_group_rank() == i % 2 && cg::reduce(odd, i % 8, cg::plus<int>()) == 12 + i % 2 * 4);
            if (i % 3 == 0) {
                // Which lanes are active together is not promised, so these hold for any.
                const cg::coalesced_group active = cg::coalesced_threads();
                CHECK(cg::reduce(active, 1, cg::plus<int>()) == active.size());
                CHECK(active.shfl(i, active.thread_rank()) == i && active.ballot(1) == (1u << active.size()) - 1);
            }
        })",
                  Grid({1, 1, 1}, {16, 4, 1}));
}

TEST_P(Library, TypeTraits) {
    expect_checks(R"(
        #include <cuda/std/type_traits>
        using namespace cuda::std;
        enum class Small : short {};
        struct Base {};
        struct Derived : Base { __device__ Derived(const Derived&) {} };
        template <class T, enable_if_t<is_integral<T>::value, int> = 0> __device__ int kind(T) { return 1; }
        template <class T, enable_if_t<is_floating_point_v<T>, int> = 0> __device__ int kind(T) { return 2; }
        template <bool on> __device__ int tagged(bool_constant<on> tag) { return tag ? tag() + 2 : 0; }
        __global__ void k(int* results) {
            CHECK(kind('a') == 1 && kind(1.0) == 2 && tagged(true_type{}) == 3 && tagged(is_same<int, long>{}) == 0);
            CHECK(is_signed_v<float> && is_unsigned_v<bool> && !is_signed_v<Small> && !is_arithmetic_v<int*>);
            CHECK(is_pointer_v<int* const> && is_const_v<int* const> && !is_const_v<const int*> && is_enum_v<Small>);
            CHECK(is_base_of_v<Base, Derived> && is_convertible_v<Derived*, Base*> && !is_convertible_v<Small, int>);
            CHECK(is_trivially_copyable_v<float4> && !is_trivially_copyable_v<Derived> && is_constructible_v<int, float>);
            CHECK(is_same_v<decay_t<const int (&)[2]>, const int*> && is_same_v<remove_cvref_t<const int&>, int>);
            CHECK(is_same_v<make_unsigned_t<long>, unsigned long> && is_same_v<underlying_type<Small>::type, short>);
            CHECK(is_same_v<conditional_t<false, int, char>, char> && is_same_v<common_type_t<char, int&, float>, float>);
            CHECK(conjunction_v<> && !conjunction_v<false_type, void> && disjunction_v<negation<false_type>, void>);
            CHECK(is_same_v<remove_extent_t<int[2][3]>, int[3]> && alignment_of_v<float4> == 16);
        })");
}

TEST_P(Library, NumericLimits) {
    expect_checks(R"(
        #include <cuda/std/limits>
        template <class T> using Of = cuda::std::numeric_limits<T>;
        __global__ void k(int* results) {
            CHECK(Of<int>::min() == INT_MIN && Of<const int>::max() == INT_MAX && Of<int>::digits == 31);
            CHECK(Of<uint64_t>::max() == ~0ull && Of<uint8_t>::lowest() == 0 && Of<int8_t>::lowest() == -128);
            CHECK(Of<bool>::max() && Of<bool>::digits == 1 && Of<short>::digits10 == 4 && Of<long>::is_integer);
            CHECK(Of<float>::lowest() == -FLT_MAX && Of<float>::min() == FLT_MIN && Of<float>::epsilon() == FLT_EPSILON);
            CHECK(Of<double>::max() == DBL_MAX && Of<double>::denorm_min() == 0x1p-1074 && Of<double>::digits == 53);
            CHECK(Of<float>::infinity() == INFINITY && Of<double>::quiet_NaN() != Of<double>::quiet_NaN());
            CHECK(Of<float>::max_digits10 == 9 && Of<double>::max_digits10 == 17 && Of<double>::min_exponent == -1021);
            CHECK(Of<float>::has_infinity && !Of<int>::has_infinity && !Of<float2>::is_specialized);
        })");
}

TEST_P(Library, TilesOfSeveralWarps) {
    expect_checks(R"(
        #include <cooperative_groups.h>
        #include <cooperative_groups/reduce.h>
        #include <cooperative_groups/scan.h>
        namespace cg = cooperative_groups;
        __global__ void k(int* results) {
            __shared__ cg::block_tile_memory<256> memory;
            const auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
            const int i = threadIdx.x, rank = i % 128;
            CHECK(tile.thread_rank() == rank && tile.meta_group_rank() == i / 128 && tile.meta_group_size() == 2);
            CHECK(cg::reduce(tile, i, cg::plus<int>()) == 127 * 64 + i / 128 * 16384 && tile.shfl(i, 70) == i - rank + 70);
            CHECK(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(tile, rank) == rank * (rank - 1) / 2);
            CHECK(!tile.any(i == 200) == (i < 128) && !tile.all(i != 99) == (i < 128));
            CHECK(cg::tiled_partition<32>(tile).meta_group_rank() == rank / 32);
        })",
                  Grid(1, 256));
}

}  // namespace
}  // namespace heddle::testing
