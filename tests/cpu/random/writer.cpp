// The frame of a kernel, and the choice of each statement.
#include "writer.hpp"

#include <fmt/format.h>

#include "kernel.hpp"

namespace heddle::testing {

std::string Writer::body(int count) {
    declare_values();
    declare_memory();
    if (features_.lambda) {
        statements_left_ = 4;
        line("auto helper = [&](u32 given) -> u32 {");
        line("$variable ^= given;");
        statements({.together = nobody, .exits = {{"return $int;", nobody}}, .loops = 2, .in_lambda = true});
        line("return given + u32($int);");
        line("};");
    }
    for (statements_left_ = count; statements_left_ > 0;) {
        statement({});
    }
    finish();
    return text_;
}

void Writer::line(std::string_view pattern, int id) {
    indent_ -= pattern.starts_with('}') ? 1 : 0;
    text_.append(std::size_t{4} * indent_, ' ');
    for (const char letter : grammar_.expand(pattern, dice_.between(1, 3))) {
        text_ += letter == '#' ? std::to_string(id) : std::string(1, letter);
    }
    text_ += '\n';
    indent_ += pattern.ends_with('{') ? 1 : 0;
}

void Writer::declare_values() {
    line("const int threads = blockDim.x * blockDim.y * blockDim.z;");
    line("const int total = threads * gridDim.x * gridDim.y * gridDim.z;");
    line("const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;");
    line("const int gid = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * threads + tid;");
    line("const u32 lane = tid % 32;");
    line(fmt::format("const u32* middle = in + {};", RandomKernel::input_words / 2));
    line("u32 digest = 1, u0 = p, u1 = in[blockIdx.x];");
    line("$type v0 = in[gid]; $type v1 = $place; $type v2 = $small; $type v3 = middle[$offset];");
    line("float f0 = $place; double d0 = p;");
}

void Writer::declare_memory() {
    line(fmt::format("const int region = {} * total;", RandomKernel::region_words_per_thread));
    line("u32* digests = (u32*)out;");
    line("auto* stream = ($type*)(out + region);");
    for (int region = 2; region <= 4; ++region) {
        line("auto* cells# = ($type*)(out + # * region);", region);
        // 4099 is a prime above any count of threads.
        const char* layout = dice_.pick({"gid", "gid", "gid + p % 3", "gid * $(2 3 4)", "total - 1 - gid", "gid ^ 1",
                                         "gid * 4099 % total", "(gid + p) % total", "u64(gid)", "u32(gid)"});
        grammar_.rule("own").leaves.push_back(fmt::format("cells{}[{}]", region, grammar_.expand(layout, 0)));
    }
    grammar_.rule("int").leaves.emplace_back("$own");

    if (features_.local_arrays) {
        line("u32 row[8] = {1, 2, u32(tid), 4, u0};");
        line("$type table[3][5];");
        line("for (int i = 0; i < 15; ++i) table[i / 5][i % 5] = i + $place;");
        grammar_.rule("local").leaves = {"row[$(0 2 7)]",
                                         "row[$uniform % 8]",
                                         "row[$unsigned % 8]",
                                         "row[u32($variable) % 8]",
                                         "table[$uniform % 3][$unsigned % 5]",
                                         "table[$unsigned % 3][$(0 4)]"};
        grammar_.rule("int").leaves.emplace_back("$local");
    }
    if (features_.records) {
        line("Item item = {u8(tid), -2, in[tid], 5, 0.5f};");
        line("uint4 quad = make_uint4(tid, 1, p, gid);");
        line("auto* records = ($(Item uint4 uchar4 float2)*)(out + 5 * region);");
        grammar_.rule("field").leaves = {"item.$(tag small word wide)", "quad.$(x y z w)"};
        grammar_.rule("int").leaves.emplace_back("$field");
    }

    if (features_.static_shared) {
        line("__shared__ $(u8 u16 u32 u32 u64) tile[1024];");
        line("tile[tid] = in[gid + 1];");
        grammar_.rule("shared").leaves.emplace_back("tile");
    }
    if (features_.dynamic_shared) {
        line("extern __shared__ u64 dynamic[];");
        line("auto* slab = ($(u16 u32 u64)*)dynamic;");
        line("slab[tid] = gid;");
        grammar_.rule("shared").leaves.emplace_back("slab");
    }
    if (features_.shared_atomics) {
        line("__shared__ u32 bins[64];");
        line("for (int i = tid; i < 64; i += threads) bins[i] = in[i];");
    }
    if (features_.static_shared || features_.dynamic_shared) {
        grammar_.rule("shared_load").leaves = {"$shared[tid]",
                                               "$shared[threadIdx.$(x y)]",
                                               "$shared[threads - 1 - tid]",
                                               "$shared[$unsigned % threads]",
                                               "$shared[$uniform % threads]",
                                               "(tid >= p ? $shared[tid - p] : 0)",
                                               "($test ? (const u8*)$shared : (const u8*)in)[tid]"};
        grammar_.rule("int").leaves.insert(grammar_.rule("int").leaves.end(), 2, "$shared_load");
    }
    if (features_.static_shared || features_.dynamic_shared || features_.shared_atomics) {
        line("__syncthreads();");
    }
}

void Writer::finish() {
    if (features_.shared_atomics) {
        line("__syncthreads();");
        line("for (int i = tid; i < 64; i += threads) note(digest, bins[i]);");
    }
    if (features_.local_arrays) {
        line("for (int i = 0; i < 8; ++i) note(digest, row[i] + u32(table[i % 3][i % 5]));");
    }
    if (features_.records) {
        line("note(digest, item.tag + item.small + item.word + item.wide + (quad.x ^ quad.y) + (quad.z ^ quad.w));");
    }
    line("note(digest, v0); note(digest, v1); note(digest, v2); note(digest, v3); note(digest, u0 + u1);");
    line("note(digest, __float_as_uint(f0)); note(digest, __double_as_longlong(d0));");
    line("digests[gid] = digest;");
}

void Writer::statement(const Scope& scope) {
    using Kind = void (Writer::*)(const Scope&);
    std::vector<Kind> kinds;
    const auto offer = [&](Kind kind, std::size_t weight, bool is_allowed = true) {
        kinds.insert(kinds.end(), is_allowed ? weight : 0, kind);
    };
    const bool may_nest = scope.depth < 4 && statements_left_ > 1;
    const bool may_loop = may_nest && scope.loops < 3;
    const bool has_mask = features_.warp_calls && scope.together != nobody;
    offer(&Writer::assignment, 5);
    offer(&Writer::store, 2);
    offer(&Writer::guarded_access, 1);
    offer(&Writer::local_array, 3, features_.local_arrays);
    offer(&Writer::record, 3, features_.records);
    offer(&Writer::call, 2, features_.lambda && !scope.in_lambda);
    offer(&Writer::global_atomic, 3, features_.global_atomics);
    offer(&Writer::shared_atomic, 3, features_.shared_atomics);
    offer(&Writer::barrier, 4, features_.barriers && scope.together == block);
    offer(&Writer::shared_write, 4, (features_.static_shared || features_.dynamic_shared) && scope.together == block);
    offer(&Writer::shuffle, 6, has_mask);
    offer(&Writer::vote, 3, has_mask);
    offer(&Writer::branch, 5, may_nest);
    offer(&Writer::ballot_branch, 3, may_nest && has_mask);
    offer(&Writer::choice, 1, may_nest);
    offer(&Writer::loop, 5, may_loop);
    offer(&Writer::labelled_loop, 2, may_loop && features_.jumps);
    offer(&Writer::jump, 7, features_.jumps && !scope.exits.empty());
    offer(&Writer::early_return, 2, features_.returns && !scope.in_lambda);
    --statements_left_;
    (this->*dice_.pick(kinds))(scope);
}

void Writer::statements(Scope scope) {
    ++scope.depth;
    int count = dice_.between(1, 4);
    do {
        statement(scope);
    } while (--count > 0 && statements_left_ > 0);
}

}  // namespace heddle::testing
