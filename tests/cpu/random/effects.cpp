// The statements that hold no others.
#include <fmt/format.h>

#include "writer.hpp"

namespace heddle::testing {

void Writer::assignment(const Scope& scope) {
    if (scope.together == block && dice_.chance(15)) {
        line("$(u0 u1) $(= += ^=) $uniform;");
        return;
    }
    one_of({"$variable $(= ^=) $int;", "$variable ^= $int;", "$variable = $uniform;", "$variable = $index;",
            "note(digest, $int);", "note(digest, $int);", "note(digest, $index);", "note(digest, $unsigned);",
            "$(f0 d0) = tame($real);"});
}

void Writer::store(const Scope& /*scope*/) {
    one_of({"$own $(= ^=) $int;", "$own = $uniform;", "$own = digest;", "if ($test) $own = $int;",
            "if (gid == p) tallies[127] = $int;"});
}

// The lanes that the guard turns off hold a wild address, or a zero to divide by.
void Writer::guarded_access(const Scope& /*scope*/) {
    one_of({"{ const u32 at = $wrapping; if (at < 4096) note(digest, in[at]); }",
            "{ const u32 at = $wrapping; if (at >= 0xffffff00u) note(digest, in[u64(at) - 0xffffff00u]); }",
            "{ const i64 at = $sign_wrapping; if (at < -0x7ffff000) note(digest, in[at + 0x80000000LL]); }",
            "{ const i64 at = $index * 0x100000001LL; note(digest, at >= 0 && at < 4096 ? in[at] : 7); }",
            "{ const u64 at = $int; if (at < 4096 && in[at] % 2 == 0) note(digest, at); }",
            "{ const u32* at = $test ? in + $place : nullptr; if (at != nullptr) note(digest, *at); }",
            "{ const u64 at = u64(zero + 1) << 44; if (tid >= threads + zero) note(digest, in[at]); }",
            "{ const u64 at = u64(zero + 1) << 44; if (in[gid] == in[gid + zero] + 1) out[at] = 1; }",
            "{ const u64 far = u64(u32($int) % 2) << 44; if (far == 0) digests[total + gid + far] = $int; }",
            "{ const u32 by = $unsigned % 3; if (by != 0) note(digest, u32($int) $(/ %) by); }",
            "if (tid < zero) note(digest, p $(/ %) zero);"});
}

void Writer::local_array(const Scope& /*scope*/) {
    one_of({"$local $(= ^=) $int;", "$local ^= $int;", "note(digest, $local);",
            "put_in_order(row[$unsigned % 8], row[$uniform % 8]);", "*($test ? &digest : row + $unsigned % 8) += 5;",
            "note(digest, first_above(row, $unsigned % 9, u32($int)));",
            "{ u32 fresh[6] = {}; fresh[$unsigned % 6] = $int; note(digest, fresh[$unsigned % 6]); }"});
}

void Writer::record(const Scope& /*scope*/) {
    one_of({"$field ^= $int;", "item = changed(item, $int);", "if ($test) item = {1, 2, u32($int), 4, f0};",
            "quad = ((const uint4*)middle)[$offset];", "quad = $test ? quad : make_uint4(quad.w, quad.x, $int, 1);",
            "{ const uchar4 bytes = ((const uchar4*)middle)[$offset]; note(digest, bytes.x * bytes.w - bytes.y); }",
            "{ Item pair[2] = {item, changed(item, $int)}; item = pair[$unsigned % 2]; }",
            "put(records[gid], item, quad);", "put(records[gid], changed(item, $int), quad);"});
}

void Writer::call(const Scope& /*scope*/) {
    line("const u32 result# = helper($int); note(digest, result#);", ++last_id_);
}

void Writer::global_atomic(const Scope& /*scope*/) {
    one_of({"atomic$(Add Sub)((u32*)tallies + $unsigned % 16, u32($int));", "atomicAdd((u32*)tallies, 1u);",
            "atomicAdd(tallies + 8 + $uniform % 8, u64($int));", "atomicMin((i32*)(tallies + 16) + lane, i32($int));",
            "atomicMax(tallies + 32 + u32($int) % 8, u64($int));", "atomicXor((u32*)(tallies + 40) + p, u32($int));",
            "atomicOr((u32*)(tallies + 64) + $unsigned % 16, 1u << ($int & 31));",
            "atomicAnd((u32*)(tallies + 72) + $unsigned % 16, ~(1u << ($int & 31)));",
            "atomicAdd(sums + $unsigned % 8, float($int & 1));",
            // Who gets which ticket is open, but their sum is not.
            "atomicAdd(tallies + 80, u64(atomicAdd((u32*)(tallies + 81), 1u)));",
            "note(digest, atomic$(Add Exch Max)(digests + 2 * total + gid, u32($int)));"});
}

void Writer::shared_atomic(const Scope& scope) {
    if (scope.together == block && dice_.chance(25)) {
        line("__syncthreads(); note(digest, bins[$unsigned % 64]); __syncthreads();");
        return;
    }
    one_of({"atomicAdd(&bins[u32($int) % 32], 1u);", "atomic$(Add Sub)(&bins[$uniform % 32], u32($int));",
            "atomicAdd(&bins[lane], u32($int));", "atomicMax(&bins[32 + $unsigned % 8], u32($int));",
            "atomicMin((i32*)&bins[40 + $unsigned % 8], i32($int));", "atomicXor(&bins[48 + tid % 8], u32($int));",
            "atomicAdd(&bins[56], atomicAdd(&bins[57], 1u));"});
}

void Writer::barrier(const Scope& /*scope*/) {
    one_of({"__syncthreads();", "$(u0 u1) += __syncthreads_count($test);", "u0 += __syncthreads_$(and or)($test) != 0;",
            "note(digest, __syncthreads_count($test));"});
}

void Writer::shared_write(const Scope& /*scope*/) {
    const std::string array = grammar_.expand("$shared", 0);
    const int id = ++last_id_;
    if (dice_.chance(25)) {
        line("__syncthreads();");
        line("for (int step = $(4 32 64); step > 0; step /= 2) {");
        line(fmt::format("if (tid < step && tid + step < threads) {0}[tid] += {0}[tid + step];", array));
        line("__syncthreads();");
        line("}");
    } else {
        line(dice_.pick({"const bool writes# = true;", "const bool writes# = $test;"}), id);
        line("const auto next# = $int;", id);
        line("__syncthreads();");
        const char* cell = dice_.pick({"tid", "tid", "threads - 1 - tid", "(tid + p) % threads"});
        line(fmt::format("if (writes#) {}[{}] = next#;", array, cell), id);
        line("__syncthreads();");
    }
    line(fmt::format("note(digest, {}[$unsigned % threads]);", array));
}

void Writer::shuffle(const Scope& scope) {
    const int id = ++last_id_;
    const char* kind = dice_.pick({"shfl_sync", "shfl_up_sync", "shfl_down_sync", "shfl_xor_sync"});
    const int width = dice_.pick({32, 32, 32, 16, 8, 4, 2, 1});
    line(dice_.pick({"const u32 by# = $(0 1 2 3 4 8 16 31);", "const u32 by# = $(1 2 4 8 16);",
                     "const u32 by# = $uniform % 32;", "const u32 by# = $unsigned % 32;"}),
         id);
    const char* value = dice_.pick({"i32($int)", "u32($int)", "$(i64 u64)($int)", "digest", "tame($real)"});
    line(fmt::format("const auto got# = __{}({}, {}, by#, {});", kind, scope.mask, value, width), id);
    const std::string use = dice_.pick({"note(digest, i64(got#));", "$variable ^= i64(got#);"});
    if (features_.whole_warps && !features_.returns && scope.together <= warp) {
        line(use, id);
    } else {
        line(fmt::format("if (__ballot_sync({}, 1) >> source_of_{}(lane, by#, {}) & 1) {}", scope.mask, kind, width,
                         use),
             id);
    }
}

void Writer::vote(const Scope& scope) {
    const char* pattern = dice_.pick({"note(digest, __ballot_sync({}, $test));", "__syncwarp({});",
                                      "$variable ^= __popc(__ballot_sync({}, $test) & ((1u << lane) - 1));",
                                      "if (__$(any all)_sync({}, $test)) note(digest, $int);"});
    line(fmt::format(fmt::runtime(pattern), scope.mask));
}

}  // namespace heddle::testing
