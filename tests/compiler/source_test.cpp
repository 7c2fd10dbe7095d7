// What source may say, and what is learnt from it.
#include <sys/resource.h>

#include <clocale>
#include <csignal>
#include <heddle/cpp/device.hpp>
#include <set>
#include <thread>
#include <tuple>

#include "compiler/sandbox.hpp"
#include "core/module.hpp"
#include "cpu/compiler.hpp"
#include "cuda/compiler.hpp"
#include "support/gpu.hpp"

namespace heddle::testing {
namespace {

using Kernels = BothCompilers;
using Headers = BothCompilers;
using Mistakes = BothCompilers;
using Process = BothCompilers;
using Variables = BothCompilers;
using NvidiasHeaders = Sandbox;

HEDDLE_FOR_BOTH_COMPILERS(Kernels);
HEDDLE_FOR_BOTH_COMPILERS(Headers);
HEDDLE_FOR_BOTH_COMPILERS(Mistakes);
HEDDLE_FOR_BOTH_COMPILERS(Process);
HEDDLE_FOR_BOTH_COMPILERS(Variables);

std::shared_ptr<const core::Compiler> compiler_of(const std::string& architecture) {
    return architecture == "cpu" ? cpu::make_compiler() : cuda::compiler_for(architecture, 0);
}

TEST_P(Kernels, EachKindIsFoundByNameAndCached) {
    const std::string source = R"(
        __global__ void plain(float a, const float* x) {}
        extern "C" __global__ void c_style(unsigned n) {}
        namespace image::detail { __global__ void blur(unsigned char* pixels) {} }
        namespace outer { extern "C" __global__ void inner(short s) {} }
        namespace { __global__ void unnamed(long long n) {} }
        template <class T, int N = 2> __global__ void scale(T* y, T by) {})";
    for (const bool cached : {false, true}) {
        const Module module = compile(source, {.instances = {"scale<float>"}});
        EXPECT_EQ(module.from_cache(), cached);
        EXPECT_EQ(module.architecture(), GetParam());
        EXPECT_EQ(module.kernels().size(), 6U);
        for (const auto& [name, signature] : std::map<std::string, std::string>{
                 {"plain", "plain(float a, const float* x)"},
                 {"::plain", "plain(float a, const float* x)"},
                 {"c_style", "c_style(unsigned int n)"},
                 {"image::detail::blur", "image::detail::blur(unsigned char* pixels)"},
                 {"inner", "outer::inner(short s)"},
                 {"outer::inner", "outer::inner(short s)"},
                 {"unnamed", "unnamed(long long n)"},
                 {"scale< float >", "scale<float>(float* y, float by)"},
                 {"scale<double, 3>", "scale<double,3>(double* y, double by)"},
             }) {
            EXPECT_EQ(module.kernel(name).signature(), signature);
        }
    }
    EXPECT_TRUE(compile(source, {.instances = {"scale<float>", "scale<double,3>"}}).from_cache());
    EXPECT_EQ(notices, "");
}

TEST_P(Kernels, AWrongNameListsWhatIsThere) {
    const Module module = compile(R"(
        __global__ void saxpy() {}
        __global__ void twice(int) {}
        __global__ void twice(float*) {}
        template <class T> __global__ void scale(T*) {})");
    const auto asking = [&](const char* name) { return [&module, name] { module.kernel(name); }; };
    EXPECT_TRUE(fails(asking("saxpi"), HEDDLE_ERROR_NOT_FOUND, {"\"saxpi\"", "saxpy", "twice(int)", "scale<...>"}));
    EXPECT_TRUE(fails(asking(""), HEDDLE_ERROR_NOT_FOUND, {"saxpy"}));
    EXPECT_TRUE(fails(asking("scael<int>"), HEDDLE_ERROR_NOT_FOUND, {"scael<int>", "scale<...>"}));
    EXPECT_TRUE(fails(asking("scale"), HEDDLE_ERROR_NOT_FOUND, {"is a template"}));
    EXPECT_TRUE(fails(asking("scale<flaot>"), HEDDLE_ERROR_COMPILE,
                      {unknown("flaot"), is_cpu() ? "kernels asked for" : "scale<flaot>"}));
    EXPECT_TRUE(fails(asking("twice"), HEDDLE_ERROR_NOT_FOUND, {"overloaded", "twice(int)", "twice(float*)"}));
    EXPECT_EQ(module.kernel("twice(float *)").parameters().at(0).is_pointer, 1);
    EXPECT_TRUE(fails([] { compile("").kernel("k"); }, HEDDLE_ERROR_NOT_FOUND, {"no __global__ function"}));
}

TEST_P(Kernels, ThePreprocessorDecidesWhichExistAndTheirTypes) {
    const std::string source = R"(
        #define MAKE(T) __global__ void fill_##T(T* y) {}
        MAKE(float)
        // __global__ void commented(int) {}
        #ifdef WIDE
        __global__ void k(double x, REAL* y) {}
        __global__ void extra() {}
        #else
        __global__ void k(REAL z) {}
        #endif)";
    EXPECT_EQ(signatures(compile(source, {.defines = {"REAL=float", "kernel=1", "Variable=2", "size=3"}})),
              (Strings{"fill_float(float*)", "k(float z)"}));
    EXPECT_EQ(signatures(compile(source, {.flags = {"-DWIDE", "-D", "REAL=const short", "-std=c++11"}})),
              (Strings{"fill_float(float*)", "k(double x, const short* y)", "extra()"}));
}

TEST_P(Kernels, ParametersHaveTheCompilersTypes) {
    struct Row {
        std::string declaration;
        heddle_type type;
        std::uint64_t size;
        std::uint32_t lanes = 1;
        bool is_pointer = false;
        bool is_const = false;
    };
    const std::vector<Row> rows{
        {"bool @", HEDDLE_TYPE_BOOL, 1},
        {"int8_t @", HEDDLE_TYPE_INT8, 1},
        {"unsigned short @", HEDDLE_TYPE_UINT16, 2},
        {"const int @", HEDDLE_TYPE_INT32, 4},
        {"unsigned @", HEDDLE_TYPE_UINT32, 4},
        {"long @", HEDDLE_TYPE_INT64, 8},
        {"size_t @", HEDDLE_TYPE_UINT64, 8},
        {"Real @", HEDDLE_TYPE_FLOAT64, 8},
        {"Mode @", HEDDLE_TYPE_INT16, 2},
        {"Padded @", HEDDLE_TYPE_STRUCT, 32},
        {"Pair<int, char> @", HEDDLE_TYPE_STRUCT, 8},
        {"float4 @", HEDDLE_TYPE_FLOAT32, 16, 4},
        {"dim3 @", HEDDLE_TYPE_UINT32, 12, 3},
        {"__half @", HEDDLE_TYPE_FLOAT16, 2},
        {"const float* __restrict__ @", HEDDLE_TYPE_FLOAT32, 4, 1, true, true},
        {"float* const @", HEDDLE_TYPE_FLOAT32, 4, 1, true},
        {"volatile int* @", HEDDLE_TYPE_INT32, 4, 1, true},
        {"const uchar3 @[]", HEDDLE_TYPE_UINT8, 3, 3, true, true},
        {"double (*@)[4]", HEDDLE_TYPE_FLOAT64, 8, 1, true},
        {"__nv_bfloat162* @", HEDDLE_TYPE_BFLOAT16, 4, 2, true},
        {"const float** @", HEDDLE_TYPE_UINT64, 8, 1, true},
        {"const void* @", HEDDLE_TYPE_NONE, 0, 1, true, true},
        {"Incomplete* @", HEDDLE_TYPE_STRUCT, 0, 1, true},
    };
    std::string source = R"(
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        using Real = double;
        enum class Mode : short { fast };
        struct Padded { char tag; float4 value; };
        struct Incomplete;
        template <class A, class B> struct Pair { A a; B b; };
        extern "C" __global__ void __launch_bounds__(128) k()";
    const auto name_of = [](std::size_t index) { return fmt::format("p{}", index); };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::string declaration = rows[i].declaration;
        source += declaration.replace(declaration.find('@'), 1, name_of(i)) + (i + 1 < rows.size() ? ", " : ") {}");
    }
    for (const bool cached : {false, true}) {
        const Module module = compile(source);
        ASSERT_EQ(module.from_cache(), cached);
        const Kernel kernel = module.kernel("k");
        const auto parameters = kernel.parameters();
        ASSERT_EQ(parameters.size(), rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            SCOPED_TRACE(rows[i].declaration);
            EXPECT_EQ(parameters[i].name, name_of(i));
            EXPECT_EQ(parameters[i].type, rows[i].type);
            EXPECT_EQ(parameters[i].element_size, rows[i].size);
            EXPECT_EQ(parameters[i].lanes, rows[i].lanes);
            EXPECT_EQ(parameters[i].is_pointer != 0, rows[i].is_pointer);
            EXPECT_EQ(parameters[i].is_const != 0, rows[i].is_const);
        }
    }
}

TEST_P(Kernels, ALateInstanceSeesTheHeadersOfTheFirstCompile) {
    write("first/real.h", "typedef float real;");
    fs::current_path(root / "first");
    const Module module = compile("#include \"real.h\"\ntemplate <int N> __global__ void k(real x) {}");
    write("first/real.h", "typedef double real;");
    EXPECT_EQ(module.kernel("k<1>").signature(), "k<1>(float x)");
    fs::current_path(root);
    EXPECT_EQ(module.kernel("k<2>").signature(), "k<2>(float x)");
}

TEST_P(Headers, TheCommonOnesNeedNoToolkit) {
    set("HEDDLE_NVRTC", copy_real_nvrtc("bare"));
    const std::string body = R"(
        static_assert(sizeof(uint32_t) == 4 && sizeof(int64_t) == 8 && uint8_t(-1) == UINT8_MAX, "");
        static_assert(INT_MAX == 0x7fffffff && INT64_MIN == -INT64_MAX - 1 && SIZE_MAX == size_t(-1), "");
        static_assert(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f, "");
        static_assert(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_EPSILON == 0x1p-52 && M_PI == 0x1.921fb54442d18p1, "");
        static_assert(INFINITY > FLT_MAX && HUGE_VAL > DBL_MAX && sizeof(INFINITY) == 4, "");
        __global__ void k(float* y, uint32_t n) { assert(n); *y = n > 1 ? sqrtf(*y) : NAN; printf("%f", *y); })";
    std::string includes;
    for (const std::string name : {"assert", "float", "inttypes", "limits", "math", "stdbool", "stddef", "stdint",
                                   "stdio", "stdlib", "string"}) {
        includes += fmt::format("#include <{0}.h>\n#include <c{0}>\n#include \"{0}.h\"\n", name);
    }
    includes += R"(
        #include <cuda.h>
        #include <cuda_runtime.h>
        #include <device_launch_parameters.h>
        struct S { char c; double d; };
        static_assert(offsetof(S, d) == 8, "");
        __device__ void f(std::int64_t n) { std::printf("%" PRId64 " %f", n, std::sqrt(2.0)); })";
    for (const std::string& source : {body, includes + body}) {
        const Module module = compile(source);
        EXPECT_EQ(signatures(module), Strings{"k(float* y, unsigned int n)"});
        EXPECT_EQ(module.log(), "");
    }
}

TEST_F(NvidiasHeaders, ThatAreAbsentNameTheirPackage) {
    set("HEDDLE_NVRTC", copy_real_nvrtc("bare"));
    const std::string suffix = real_nvrtc().version < 13000 ? "-cu12," : ",";
    for (const auto& [header, remedy] : std::map<std::string, Strings>{
             {"cuda_fp16.h", {"nvidia-cuda-runtime" + suffix, "heddle install-nvrtc"}},
             {"cooperative_groups.h", {"nvidia-cuda-runtime" + suffix}},
             {"cub/cub.cuh", {"nvidia-cuda-cccl" + suffix}},
             {"curand_kernel.h", {"nvidia-curand"}},
             {"type_traits", {"<cuda/std/type_traits>"}},
             {"iostream", {"#ifndef __CUDACC_RTC__"}},
             {"mine.h", {"source.cu(1)", "mine.h", "include folders"}},
         }) {
        const std::string source = fmt::format("#include <{}>\n", header);
        EXPECT_TRUE(fails([&] { compile(source); }, HEDDLE_ERROR_COMPILE, remedy));
    }
}

TEST_P(Headers, ASourceMayDefineTheirNamesItself) {
    EXPECT_EQ(signatures(compile(R"(
        #include <stdint.h>
        typedef unsigned long uint64_t;
        #define M_PI 3
        constexpr float FLT_MAX = 7;
        static_assert(M_PI + FLT_MAX == 10, "");
        __global__ void k(uint64_t n) {})")),
              Strings{"k(unsigned long n)"});
}

TEST_F(NvidiasHeaders, AreFoundAndMixWithTheCommonOnes) {
    restore("HEDDLE_NVRTC");  // Set, it would hide headers that lie elsewhere on this machine.
    EXPECT_EQ(signatures(compile(R"(
        #include <climits>
        #include <cmath>
        #include <cstdint>
        #include <cooperative_groups.h>
        #include <cuda/std/cstdint>
        #include <cuda/std/limits>
        static_assert(cuda::std::numeric_limits<int64_t>::max() == INT64_MAX, "");
        static_assert(cuda::std::numeric_limits<float>::max() == FLT_MAX, "");
        __global__ void k(cuda::std::uint64_t n) { cooperative_groups::this_thread_block().sync(); })")),
              Strings{"k(unsigned long long n)"});
}

TEST_P(Headers, AreSoughtBesideTheirIncluderAndThenInTheFolders) {
    write("src/a.h", "#pragma once\nstruct A { char c; };");
    write("folder/a.h", "#error hidden");
    write("folder/b.h", "#include \"deep/c.h\"");
    write("folder/deep/c.h", "#include \"../../src/a.h\"\ntypedef A B;");
    const fs::path file = write("src/k.cu", "#include \"a.h\"\n#include <b.h>\n__global__ void k(B b) {}");
    EXPECT_EQ(signatures(compile_file(file, {.include_folders = {"folder"}})), Strings{"k(A b)"});
    EXPECT_EQ(signatures(compile_file(file, {.flags = {"-Ifolder"}})), Strings{"k(A b)"});

    // NVRTC alone would take this one from the working folder, unknown to the cache.
    write("stray.h", "");
    write("folder/b.h", "#include \"stray.h\"");
    EXPECT_TRUE(fails([&] { compile_file(file, {.include_folders = {"folder"}}); }, HEDDLE_ERROR_COMPILE,
                      {place("b.h", 1), "stray.h"}));
}

TEST_P(Headers, FilesWorkAsEditorsSaveThem) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        for (const std::string bom : {"", "\xEF\xBB\xBF"}) {
            write("real.h", fmt::format("{0}#define REAL \\{1}  float // caf\xE9{1}\x1A", bom, end));
            const std::string text =
                fmt::format("{0}#include \"real.h\"{1}// Zoë{1}__global__ void k(REAL x) {{}}{1}", bom, end);
            EXPECT_EQ(signatures(compile_file(write("k.cu", text))), Strings{"k(float x)"});
            EXPECT_TRUE(fails([&] { compile(text + "oops;"); }, HEDDLE_ERROR_COMPILE, {place("source.cu", 4)}));
        }
    }
    const fs::path wide = write("wide.cu", std::string_view("\xFF\xFE/\0/\0", 6));
    EXPECT_TRUE(fails([&] { compile_file(wide); }, HEDDLE_ERROR_COMPILE, {"wide.cu", "UTF-16"}));
}

TEST_P(Mistakes, AreReportedAtTheUsersFileAndLine) {
    const std::string source = "#include <stdint.h>\n\n__global__ void k(float* y) { *y = missing; }\n";
    EXPECT_TRUE(fails([&] { compile(source, {.name = "mine.cu", .defines = {"A", "B=2"}}); }, HEDDLE_ERROR_COMPILE,
                      {place("mine.cu", 3), unknown("missing")}));
    EXPECT_TRUE(has_all(heddle_last_error_log(), {place("mine.cu", 3)}));
    EXPECT_EQ(std::string_view(heddle_last_error_log()).find("heddle"), std::string_view::npos);

    const fs::path header = write(fs::path(awkward_folder) / "bad.h", "\nint x = ;\n");
    const fs::path file = write(fs::path(awkward_folder) / "k.cu", "#include \"bad.h\"\n");
    EXPECT_TRUE(fails([&] { compile_file(file); }, HEDDLE_ERROR_COMPILE, {place(header, 2)}));

    for (const bool cached : {false, true}) {
        const Module warned = compile("\n__global__ void k(int* y) { *y = 1 << 40; }");
        EXPECT_EQ(warned.from_cache(), cached);
        EXPECT_TRUE(has_all(warned.log(), {place("source.cu", 2), "warning", "shift"}));
    }
}

TEST_P(Mistakes, ThatAreCommonNameTheirCause) {
    std::map<std::string, Strings> mistakes{
        {"__global__ void k() {", {"source.cu", is_cpu() ? "expected '}'" : "expected a \"}\""}},
        {"__device__ void f();\n__global__ void k() { f(); }", {is_cpu() ? "f()" : "Unresolved extern function"}},
    };
    // Clang takes these.
    if (!is_cpu()) {
        mistakes["__global__\u00A0void k() {}"] = {"source.cu(1)", "no-break space"};
        mistakes["int main() { return 0; }"] = {"source.cu(1)", "#ifndef __CUDACC_RTC__"};
    }
    for (const auto& [source, parts] : mistakes) {
        EXPECT_TRUE(fails([&text = source] { compile(text); }, HEDDLE_ERROR_COMPILE, parts));
    }
    EXPECT_EQ(signatures(compile("__global__ void k() {}\n#ifndef __CUDACC_RTC__\n#include <iostream>\n"
                                 "int main() { k<<<1, 1>>>(); }\n#endif")),
              Strings{"k()"});
}

TEST_P(Mistakes, InTheCallAreRefused) {
    const auto refuses = [](const CompileOptions& options, const std::string& part) {
        return fails([&] { compile(plain_kernel, options); }, HEDDLE_ERROR_ARGUMENT, {part});
    };
    EXPECT_TRUE(refuses({.defines = {"=1"}}, "NAME=VALUE"));
    EXPECT_TRUE(refuses({.defines = {"A=1\n#error"}}, "one line"));
    EXPECT_TRUE(refuses({.defines = {"A=/*"}}, "one line"));
    EXPECT_TRUE(refuses({.flags = {"--bogus"}}, "--bogus"));
    EXPECT_TRUE(refuses({.flags = {"-I"}}, "needs a value"));
    EXPECT_TRUE(refuses({.flags = {"-arch=sm_80"}}, "-arch=sm_80"));
    EXPECT_TRUE(refuses({.flags = {"-rdc=true"}}, is_cpu() ? "-rdc=true" : "whole program"));
    EXPECT_TRUE(fails([] { compile_for("90", plain_kernel); }, HEDDLE_ERROR_ARGUMENT, {"sm_90", "\"90\""}));
    EXPECT_TRUE(fails([] { compile_file("no.cu"); }, HEDDLE_ERROR_NOT_FOUND, {"no.cu", "No such file"}));
    EXPECT_TRUE(fails([&] { compile_file(root); }, HEDDLE_ERROR_NOT_FOUND, {"Is a directory"}));
    EXPECT_TRUE(fails([] { compile(plain_kernel).variable("v"); }, HEDDLE_ERROR_ARGUMENT, {"no device"}));

    heddle_module* module = nullptr;
    heddle_compile_options options{.size = sizeof options, .define_count = 1, .architecture = GetParam().c_str()};
    EXPECT_EQ(heddle_compile(nullptr, plain_kernel, &options, &module), HEDDLE_ERROR_ARGUMENT);
    options.define_count = 0;
    EXPECT_EQ(heddle_compile(nullptr, nullptr, &options, &module), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_compile(nullptr, plain_kernel, &options, nullptr), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_compile(nullptr, plain_kernel, nullptr, &module), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(module, nullptr);
    heddle_kernel* kernel = nullptr;
    EXPECT_EQ(heddle_module_get_kernel_at(compile(plain_kernel).handle(), 1, &kernel), HEDDLE_ERROR_ARGUMENT);
}

// NOLINTBEGIN(concurrency-mt-unsafe)
TEST_P(Process, ADecimalCommaChangesNoCodeAndIsKept) {
    const auto image = [&](const char* cache) {
        set("HEDDLE_CACHE_DIR", root / cache);
        return compiler_of(GetParam())->compile({.name = "k.cu", .text = plain_kernel}).image;
    };
    const std::string expected = image("point");
    const std::string before = std::setlocale(LC_ALL, nullptr);
    ASSERT_NE(std::setlocale(LC_ALL, "de_DE.UTF-8"), nullptr) << "./dev test supplies this locale through LOCPATH";
    EXPECT_EQ(image("comma"), expected);
    EXPECT_THROW(compile("#include <absent.h>"), Error);
    EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "de_DE.UTF-8");
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    EXPECT_NE(std::setlocale(LC_ALL, before.c_str()), nullptr);
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_P(Process, CompilesOnManyThreadsLeaveItAsItWas) {
    const auto state = [] {
        rlimit stack{};
        struct sigaction interrupt{};
        struct sigaction terminate{};
        getrlimit(RLIMIT_STACK, &stack);
        sigaction(SIGINT, nullptr, &interrupt);
        sigaction(SIGTERM, nullptr, &terminate);
        return std::tuple(stack.rlim_cur, interrupt.sa_handler, terminate.sa_handler);
    };
    const auto before = state();
    const Module module = compile("template <int N> __global__ void k(float* y) { *y = N; }");
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int i = 0; i < 8; ++i) {
        threads.emplace_back([&module, name = fmt::format("k<{}>", i / 2)] {
            EXPECT_EQ(module.kernel(name).signature(), name + "(float* y)");
            EXPECT_THROW(compile("#include <absent.h>"), Error);
        });
    }
    threads.clear();
    EXPECT_EQ(state(), before);
}

/// Runs nothing. Each image that it loads has the address of its number, and each variable has 48 bytes.
class CountingDevice final : public core::Device {
public:
    explicit CountingDevice(std::string architecture) : architecture_(std::move(architecture)) {}

    const core::DeviceInfo& info() const override { return info_; }
    std::shared_ptr<core::Queue> default_queue() override { return nullptr; }
    std::shared_ptr<core::Queue> create_queue(std::uint32_t) override { return nullptr; }
    void trim() override {}
    std::shared_ptr<const core::Compiler> compiler() override { return compiler_of(architecture_); }
    std::shared_ptr<core::LoadedCode> load(const std::string&) override { return std::make_shared<Image>(++loads_); }

private:
    struct Image final : core::LoadedCode, core::Memory {
        explicit Image(std::uint64_t count) : number(count) {}
        std::shared_ptr<core::Function> function(const std::string&, const std::string&) override { return nullptr; }
        std::shared_ptr<Memory> variable(const std::string&) override { return std::make_shared<Image>(number); }
        std::uint64_t address() const override { return number; }
        std::uint64_t size() const override { return 48; }
        std::byte* host() const override { return nullptr; }
        std::uint64_t number;
    };

    std::string architecture_;
    core::DeviceInfo info_;
    std::uint64_t loads_ = 0;
};

TEST_P(Variables, HaveTheTypeOfTheirElements) {
    CountingDevice device(GetParam());
    core::Module module({.name = "v.cu", .text = R"(
        #define DECLARE(name) __device__ short name[24]
        struct Point { float x, y, z; };
        __constant__ float weights[3][4] = {{1, 2}}, bias[12];
        namespace stats { __device__ unsigned long long counts[6]; }
        __device__ Point points[4];
        DECLARE(by_macro);
        __constant__ const int fixed[12] = {1, 2};
        __global__ void k(int* i) { *i = fixed[*i]; })"},
                        device.compiler(), &device);
    for (const auto& [name, element] : std::map<std::string, core::Element>{
             {"weights", {HEDDLE_TYPE_FLOAT32, 4}},
             {"bias", {HEDDLE_TYPE_FLOAT32, 4}},
             {"stats::counts", {HEDDLE_TYPE_UINT64, 8}},
             {"points", {HEDDLE_TYPE_STRUCT, 12}},
             {"by_macro", {HEDDLE_TYPE_INT16, 2}},
         }) {
        const core::Buffer buffer = module.variable(name);
        EXPECT_EQ(buffer.element, element) << name;
        EXPECT_EQ(buffer.bytes(), 48U) << name;
    }
    EXPECT_TRUE(fails([&] { module.variable("wieghts"); }, HEDDLE_ERROR_NOT_FOUND, {"weights", "stats::counts"}));
    EXPECT_TRUE(fails([&] { module.variable("fixed"); }, HEDDLE_ERROR_ARGUMENT, {"const"}));
}

TEST_P(Variables, AreNeverSplitBetweenLateInstances) {
    CountingDevice device(GetParam());
    core::Source source{.name = "v.cu", .text = R"(
        __constant__ float factor;
        __device__ __noinline__ float get() { return factor; }
        template <class T> __global__ void scale(T* y) { *y *= get(); }
        template <class T> __global__ void clear(T* y) { *y = 0; })"};

    core::Module variable_first(source, device.compiler(), &device);
    EXPECT_EQ(variable_first.variable("factor").address(), 1U);
    EXPECT_NE(variable_first.kernel("clear<int>"), nullptr);
    EXPECT_TRUE(fails([&] { variable_first.kernel("scale<int>"); }, HEDDLE_ERROR_UNSUPPORTED, {"factor", "instances"}));

    core::Module kernel_first(source, device.compiler(), &device);
    kernel_first.kernel("scale<int>");
    EXPECT_EQ(kernel_first.variable("factor").address(), 5U);

    source.instances = {"scale<int>", "scale<float>"};
    core::Module listed(source, device.compiler(), &device);
    EXPECT_EQ(listed.variable("factor").address(), 6U);
    EXPECT_NE(listed.kernel("scale<int>"), listed.kernel("scale<float>"));
}

TEST_P(Variables, LieInTheSameOrderInEveryCompile) {
    const core::Source source{.name = "v.cu", .text = R"(
        template <int n> __device__ int get() { return n; }
        template <int n> __device__ int (*getter)() = get<n>;
        static __device__ int a = 1, b = 2, c = 3, d = 4;
        const void* const places[] = {&a, &b, &c, &d, &getter<1>, &getter<2>, &getter<3>};
        __global__ void k(int* p, float q, double* r, char s, short t) { *p = a; })"};
    std::set<std::string> images;
    for (int round = 0; round < 8; ++round) {
        set("HEDDLE_CACHE_DIR", root / std::to_string(round));
        images.insert(compiler_of(GetParam())->compile(source).image);
    }
    EXPECT_EQ(images.size(), 1U);
    if (is_cpu()) {
        std::vector<int> named_by_host_alone(1);
        Device::cpu().compile(source.text).variable("d").download(named_by_host_alone);
        EXPECT_EQ(named_by_host_alone[0], 4);
    }
}

TEST_P(Variables, ReachKernelsWithCodeFromTheCacheToo) {
    if (!is_cpu()) {
        HEDDLE_NEEDS_GPU();
    }
    for (const bool cached : {false, true}) {
        const Module module = (is_cpu() ? Device::cpu() : Device::gpu()).compile(R"(
            namespace settings { __constant__ float factors[2]; }
            __device__ uint32_t calls = 40;
            template <class T> __global__ void scale(T* y) {
                y[threadIdx.x] *= settings::factors[threadIdx.x];
                atomicAdd(&calls, 1);
            })");
        EXPECT_EQ(module.from_cache(), cached);
        const Kernel scale = module.kernel("scale<double>");
        module.variable("settings::factors").upload(std::vector<float>{2, 3});
        std::vector<double> y{10, 100};
        scale.launch(Grid(1, 2), y);
        EXPECT_EQ(y, (std::vector<double>{20, 300}));
        std::vector<std::uint32_t> calls(1);
        module.variable("calls").download(calls);
        EXPECT_EQ(calls[0], 42U);
    }
}

}  // namespace
}  // namespace heddle::testing
