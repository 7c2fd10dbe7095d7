#include <array>
#include <cstdlib>
#include <heddle/heddle.hpp>

#include "algorithms/kmeans/model.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/frontend.hpp"
#include "core/module.hpp"
#include "cuda/nvrtc/ptx.hpp"
#include "targets.hpp"
#include "tuning/kernel/expression.hpp"
#include "tuning/plan/format.hpp"

namespace heddle::fuzz {
namespace {

using Texts = std::vector<std::string>;

template <class Read>
auto or_refusal(const Read& read) {
    try {
        return read();
    } catch (const core::Error& error) {
        require(error.status() != HEDDLE_ERROR_INTERNAL && *error.what() != '\0', error.what());
        throw Refusal();
    }
}

/// Answers every compile with the symbols of some PTX.
class Echo final : public core::Frontend {
public:
    explicit Echo(std::string ptx) : ptx_(std::move(ptx)) {}

    const std::string& architecture() const override { return name_; }
    const std::string& identity() const override { return name_; }
    const std::vector<std::filesystem::path>& system_folders() const override { return folders_; }

    core::Translation translate(const core::Unit& unit) const override {
        core::Translation translation{.succeeded = true, .image = "image"};
        cuda::read_symbols(ptx_, translation);
        translation.requested_symbols.resize(unit.kernels.size(),
                                             translation.kernels.empty() ? "" : translation.kernels.back().symbol);
        return translation;
    }

private:
    std::string ptx_;
    std::string name_ = "echo";
    std::vector<std::filesystem::path> folders_;
};

constexpr const char* source_seed = R"cu(#include <stdint.h>
#include "own.cuh"
#define WIDTH(n) \
    (n * 1'000)
typedef unsigned int uint; using Pair = float2;
namespace image::detail { __constant__ float weights[4] = {1, 2}, bias; }
namespace { __device__ int calls; }
extern "C" { __global__ void __launch_bounds__(64) plain(const float4* __restrict__ x, int n = 3); }
#if __has_include(<cuda_fp16.h>) /* " */
template <class T, int N = (1 > 2)> __global__ void scale(T* y, void (*f)(int)) { auto s = R"x(")x"; char c = '"'; }
#endif
)cu";

constexpr const char* ptx_seed = R"(.global .align 4 .u32 _ZN12_GLOBAL__N_15callsE;
.const .align 4 .b8 _ZN5image6detail7weightsE[16] = {0, 0};
.weak .global .align 1 .b8 _ZN12heddle_probe4factILy0ELy0ELy6ELy16ELy3EPK6float4E5valueE[1];
.weak .global .align 1 .b8 _ZN12heddle_probe4factILy0ELy1ELy3ELy4ELy0EiE5valueE[1];
.weak .global .align 1 .b8 _ZN12heddle_probe4factILy0ELy2ELy0ELy0ELy0EvE5valueE[1];
.weak .global .align 1 .b8 _ZN12heddle_probe4factILy1ELy0ELy5ELy4ELy0EfE5valueE[1];
.func helper() { ld.const.f32 %f1, [_ZN5image6detail7weightsE]; }
.visible .entry _Z5scaleIfLi1EEvPT_PFviE(.param .u64 a) { ret; }
.visible .entry plain(.param .u64 x, .param .u32 n) { call.uni helper, (); // A remark.
})";

core::Module compiled(const std::string& text, const std::string& ptx, const std::string& flag = "-DA=1") {
    const core::Source source{.name = "fuzz.cu",
                              .text = text,
                              .flags = {flag},
                              .headers = {{"own.cuh", "#pragma once\n"}},
                              .header_files = core::HeaderFiles{}};
    return {source, core::make_compiler(std::make_unique<Echo>(ptx)), nullptr};
}

void take_every_kernel(core::Module& module) {
    for (const core::CompiledKernel& kernel : module.code().kernels) {
        require(module.kernel(kernel.signature.name) != nullptr, "A kernel that is listed is not there.");
    }
}

/// A source, its PTX, a flag and a kernel's name, with a NUL after each.
void signatures(const std::string& input) {
    setenv("HEDDLE_CACHE_DIR", "/dev/null/none", 1);
    std::array<std::string, 4> parts;
    for (std::size_t part = 0; const char letter : input) {
        if (letter != '\0') {
            parts[part] += letter;
        } else if (part + 1 < parts.size()) {
            ++part;
        }
    }
    or_refusal([&] {
        core::Module module = compiled(parts[0], parts[1], parts[2]);
        take_every_kernel(module);
        module.kernel(parts[3]);
    });
}

Texts signature_seeds() {
    return {std::string(source_seed) + '\0' + ptx_seed + '\0' + "-DN=(2)" + '\0' + ":: plain"};
}

struct CachedCompile {
    core::Cache cache{scratch_folder() / "cache"};
    std::filesystem::path file;
    std::string contents;

    CachedCompile() {
        run();
        file = core::entries_named(cache.folder(), "").at(0);
        contents = cache.read(file.stem()).value();
    }

    core::Module run() const {
        setenv("HEDDLE_CACHE_DIR", cache.folder().c_str(), 1);
        return compiled("__global__ void plain(const float4* x, int n); __device__ int calls;", ptx_seed);
    }
};

const CachedCompile& cached_compile() {
    static const CachedCompile compile;
    return compile;
}

/// As an entry's bytes, and then as its contents under a right checksum, where no damage could reach.
void cache_entries(const std::string& input) {
    const CachedCompile& compile = cached_compile();
    written(compile.file, input);
    const std::optional<std::string> read = compile.cache.read(compile.file.stem());
    require(!read || input.ends_with(*read), "An entry has other contents than its file.");
    std::filesystem::remove(compile.file);
    require(!compile.cache.write(compile.file.stem(), input), "The cache cannot be written.");
    core::Module module = compile.run();
    if (!module.code().from_cache) {
        require(module.kernel("plain")->signature.parameters.size() == 2, "A bad entry was not compiled anew.");
        throw Refusal();
    }
    or_refusal([&] { take_every_kernel(module); });
}

void plans(const std::string& input) {
    const std::string text = tuning::to_json(or_refusal([&] { return tuning::parse_plan(input); }));
    require(tuning::to_json(tuning::parse_plan(text)) == text, "A plan changes when it is written and read.");
}

void models(const std::string& input) {
    const std::string text =
        algorithms::kmeans::model_of(or_refusal([&] { return algorithms::kmeans::clusters_in(input); }));
    const KMeansResult model = KMeansResult::from_json(text);
    require(model.to_json() == text, "A model changes when it is written and read.");
    std::vector<std::int32_t> labels(model.counts.size(), -1);
    const auto bands = static_cast<std::uint32_t>(model.factors.size());
    try {
        model.predict({{{model.centres, bands}}}, labels, Device::cpu());
    } catch (const Error& error) {
        require(error.status() == HEDDLE_ERROR_ARGUMENT, error.what());
        throw Refusal();
    }
    for (std::size_t cluster = 0; cluster < labels.size(); ++cluster) {
        require(labels[cluster] >= 0 && std::cmp_less_equal(labels[cluster], cluster),
                "A centre is not nearest itself.");
    }
}

void expressions(const std::string& input) {
    const Texts names{"block.x", "ITEMS", "least"};
    or_refusal([&] {
        const tuning::Expression expression(input, names, "The expression");
        const auto values = expression.evaluate(std::to_array<std::int64_t>({32, -1, INT64_MIN}));
        require(values.size() == expression.parts(), "An expression has other values than parts.");
    });
}

constexpr auto targets = std::to_array<Target>({
    {"signatures", signatures, signature_seeds},
    {"cache", cache_entries, [] { return Texts{cached_compile().contents}; }},
    {"plans", plans, [] { return Texts{stored("plan.json")}; }},
    {"models", models, [] { return Texts{stored("model.json")}; }},
    {"expressions", expressions, [] { return Texts{"block.x * -ITEMS % 7 <= (2048 / 3) && !least || 1 != 2, 4 - 1"}; }},
});

}  // namespace

std::span<const Target> library_targets() {
    return targets;
}

}  // namespace heddle::fuzz
