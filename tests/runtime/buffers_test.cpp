// Buffers, queues and events on both devices, the conversion of numbers, and the C interface itself.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <set>
#include <vector>

#include "elf_file.hpp"
#include "support.hpp"

extern "C" std::int32_t fill_and_add_in_c(std::int32_t number);

namespace heddle::testing {
namespace {

struct Triple {
    std::int32_t a, b, c;
    bool operator==(const Triple&) const = default;
};

TEST(Conversion, EveryHalfSurvivesTheWayThroughFloat64) {
    for (const heddle_type type : {HEDDLE_TYPE_FLOAT16, HEDDLE_TYPE_BFLOAT16}) {
        std::vector<std::uint16_t> halves(1 << 16);
        std::iota(halves.begin(), halves.end(), 0);
        std::vector<double> wide(halves.size());
        std::vector<std::uint16_t> back(halves.size());
        convert(Array(halves.data(), halves.size(), type), wide);
        convert(wide, Array(back.data(), back.size(), type));
        const bool is_half = type == HEDDLE_TYPE_FLOAT16;
        EXPECT_EQ(wide[is_half ? 0xBE00 : 0xBFC0], -1.5);
        EXPECT_EQ(wide[1], is_half ? 0x1p-24 : 0x1p-133);
        EXPECT_EQ(std::ranges::count_if(wide, [](double value) { return std::isnan(value); }), is_half ? 2046 : 254);
        for (const std::uint16_t bits : halves) {
            ASSERT_EQ(back[bits], std::isnan(wide[bits]) ? 0x7FFF : bits);
        }
    }
}

TEST(Conversion, NamesTheElementThatDoesNotFit) {
    std::vector<std::uint8_t> bytes(2);
    EXPECT_TRUE(is_refused({"element 1", "-1"}, [&] { convert(std::vector<std::int8_t>{1, -1}, bytes); }));
    EXPECT_EQ(bytes[0], 1);
    EXPECT_TRUE(is_refused({"3 float32", "2 uint8"}, [&] { convert(std::vector<float>(3), bytes); }));
    EXPECT_TRUE(is_refused({"struct"}, [&] { convert(std::vector<Triple>(2), bytes); }));
    EXPECT_TRUE(is_refused({"read-only"}, [&] { convert(bytes, std::vector<float>(2)); }));
}

class Buffers : public OnEachDevice {
protected:
    /// Fills all but the first and last of `count` elements.
    template <class T>
    void expect_fill(T value, std::size_t count) {
        std::vector<T> expected(count);
        const Buffer<T> buffer(device, expected);
        buffer.view(1, count - 2).fill(value);
        std::fill(expected.begin() + 1, expected.end() - 1, value);
        EXPECT_TRUE(buffer.download() == expected) << sizeof(T) << " bytes, " << count << " times";
    }
};

HEDDLE_ON_EACH_DEVICE(Buffers);

TEST_P(Buffers, ReturnWhatWasUploadedThoughTheSourceChangesAtOnce) {
    // The largest has more pieces than there are pinned slots.
    for (const std::size_t count : {0, 1, 65536, 65537, 1000003, 16000001}) {
        std::vector<std::uint32_t> source(count);
        std::iota(source.begin(), source.end(), count);
        const std::vector<std::uint32_t> expected = source;
        const Buffer<std::uint32_t> buffer(device, source);
        source.assign(count, 0);
        EXPECT_TRUE(buffer.download() == expected) << count;
    }
}

TEST_P(Buffers, AreFilledWithElementsOfEveryWidth) {
    for (const std::size_t count : {2, 3, 100003}) {
        expect_fill<std::int8_t>(-3, count);
        expect_fill<std::int16_t>(-300, count);
        expect_fill<float>(0.1F, count);
        expect_fill<double>(0.1, count);
        expect_fill<std::int64_t>(-1, count);
        expect_fill<Triple>({1, 2, 3}, count);
    }
}

TEST_P(Buffers, ShareMemoryWithViewsThatOutliveThem) {
    Buffer<int> whole(device, std::vector{1, 2, 3, 4});
    const Buffer<int> part = whole.view(1, 3).view(1, 2);
    EXPECT_EQ(part.info().address, whole.info().address + 8);
    part.upload(std::vector{7, 8});
    EXPECT_EQ(whole.download(), (std::vector{1, 2, 7, 8}));
    EXPECT_TRUE(is_refused({"2 elements", "index 3", "has 4"}, [&] { whole.view(3, 2); }));
    EXPECT_TRUE(is_refused({"has 4"}, [&] { whole.view(2, ~std::uint64_t{0}); }));
    whole = {};
    device = {};
    EXPECT_EQ(part.download(), (std::vector{7, 8}));
}

TEST_P(Buffers, RefuseArraysThatDoNotMatch) {
    const Buffer<float> buffer(device, std::vector{1.F, 2.F});
    const std::vector<float> read_only(2);
    EXPECT_TRUE(is_refused({"2 float32", "2 float64"}, [&] { buffer.upload(std::vector{1., 2.}); }));
    EXPECT_TRUE(is_refused({"2 float32", "1 float32", "view"}, [&] { buffer.upload(std::vector{1.F}); }));
    EXPECT_TRUE(is_refused({"host array"}, [&] { buffer.upload(buffer); }));
    EXPECT_TRUE(is_refused({"read-only"}, [&] { buffer.download(read_only); }));
    EXPECT_TRUE(is_refused({"Cannot fill", "a string"}, [&] { buffer.fill("3"); }));
    EXPECT_EQ(buffer.download(), (std::vector{1.F, 2.F}));
}

TEST_P(Buffers, ThatAreTooLargeAreRefusedAndTheDeviceGoesOn) {
    EXPECT_TRUE(is_refused({"more than memory"}, [&] { Buffer<double>(device, std::uint64_t{1} << 61); }));
    EXPECT_TRUE(fails(HEDDLE_ERROR_OUT_OF_MEMORY, {"1125899906842624 bytes"},
                      [&] { Buffer<char>(device, std::uint64_t{1} << 50); }));
    expect_fill(5, 10);
}

TEST_P(Buffers, HaveQueuesWithEvents) {
    const Queue queue = device.create_queue();
    const Buffer<int> buffer(queue, 1000);
    EXPECT_EQ(buffer.queue().device().id(), device.id());
    EXPECT_EQ(queue.units(), device.info().units);
    const Event start = queue.record();
    buffer.fill(1);
    const Event end = queue.record();
    EXPECT_TRUE(std::isfinite(end.milliseconds_since(start)));
    EXPECT_TRUE(start.is_done() && end.is_done());
    EXPECT_TRUE(is_refused({"100000 units"}, [&] { device.create_queue(100000); }));
}

template <class T, class Number>
T converted(Number number) {
    const Buffer<T> buffer(Device::cpu(), 1);
    T result{};
    buffer.fill(number);
    buffer.download(std::span(&result, 1));
    return result;
}

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
void expect_exact_range() {
    using Limits = std::numeric_limits<T>;
    EXPECT_EQ(converted<T>(Limits::min()), Limits::min());
    EXPECT_EQ(converted<T>(Limits::max()), Limits::max());
    EXPECT_EQ(converted<T>(1.0), T{1});
    const double below = (static_cast<double>(Limits::min()) * (1 + 0x1p-52)) - 1;
    for (const double wrong : {std::ldexp(1.0, Limits::digits), std::ceil(below), 0.5, infinity, std::nan("")}) {
        EXPECT_TRUE(is_refused({"whole number"}, [&] { converted<T>(wrong); })) << wrong;
    }
}

TEST(Numbers, BecomeIntegersOnlyIfExactAndInRange) {
    expect_exact_range<bool>();
    expect_exact_range<std::int8_t>();
    expect_exact_range<std::uint8_t>();
    expect_exact_range<std::int16_t>();
    expect_exact_range<std::uint16_t>();
    expect_exact_range<std::int32_t>();
    expect_exact_range<std::uint32_t>();
    expect_exact_range<std::int64_t>();
    expect_exact_range<std::uint64_t>();
    EXPECT_TRUE(is_refused({"9223372036854775808"}, [] { converted<std::int64_t>(std::uint64_t{1} << 63); }));
}

TEST(Numbers, RoundOnceToTheNearestFloat) {
    EXPECT_EQ(converted<float>(0.1), 0.1F);
    EXPECT_EQ(converted<float>(3.4028235e38), std::numeric_limits<float>::max());
    EXPECT_EQ(converted<float>(-infinity), -infinity);
    EXPECT_TRUE(std::isnan(converted<float>(std::nan(""))));
    // Through a double this is a tie, and would round down.
    EXPECT_EQ(converted<float>((1LL << 60) + (1LL << 36) + 1), 0x1.000002p60F);
    EXPECT_TRUE(is_refused({"float32", "3.5e+38"}, [] { converted<float>(3.5e38); }));
}

TEST(Numbers, RoundOnceToTheNearestHalf) {
    const std::pair<double, int> halves[] = {
        {0.0, 0},          {-0.0, 0x8000},        {1, 0x3C00},           {-2, 0xC000},
        {0.1, 0x2E66},     {65519, 0x7BFF},       {0x1p-24, 1},          {0x1p-25, 0},
        {0x1p-14, 0x0400}, {0x1.FFFp-15, 0x0400}, {1 + 0x1p-11, 0x3C00}, {1 + 0x1p-11 + 0x1p-40, 0x3C01},
        {1.9999, 0x4000},  {-infinity, 0xFC00},   {1e-300, 0},           {std::nan(""), 0x7FFF},
    };
    for (const auto& [number, bits] : halves) {
        EXPECT_EQ(converted<Float16>(number).bits, bits) << number;
    }
    EXPECT_EQ(converted<BFloat16>(1).bits, 0x3F80);
    EXPECT_EQ(converted<BFloat16>(-0.1).bits, 0xBDCD);
    EXPECT_EQ(converted<Float16>(Float16{0x1234}).bits, 0x1234);
    EXPECT_TRUE(is_refused({"65504", "65520"}, [] { converted<Float16>(65520); }));
    EXPECT_TRUE(is_refused({"bfloat16"}, [] { converted<BFloat16>(1e300); }));
}

TEST(Numbers, DoNotDependOnTheCallersFloatingPointMode) {
#ifdef __x86_64__
    const std::uint16_t as_on_mono_and_windows = 0x27F;
    asm volatile("fldcw %0" : : "m"(as_on_mono_and_windows));
#endif
    for (const std::uint64_t wide : {UINT64_MAX, (std::uint64_t{1} << 63) + 1}) {
        EXPECT_EQ(converted<std::uint64_t>(wide), wide);
    }
    std::fesetround(FE_DOWNWARD);
    const auto tenth = converted<float>(0.1);
    const auto half = converted<Float16>(1.9999);
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(tenth, 0.1F);
    EXPECT_EQ(half.bits, 0x4000);
    EXPECT_EQ(rounding, FE_DOWNWARD);
}

TEST(CInterface, WorksFromC) {
    EXPECT_EQ(fill_and_add_in_c(14), 42);
}

TEST(CInterface, RefusesNullPointersAndWrongSizes) {
    const Device cpu = Device::cpu();
    heddle_queue* queue = nullptr;
    heddle_device_info info{};
    EXPECT_TRUE(is_refused({"heddle_device_open: device"}, [] { check(heddle_device_open("cpu", nullptr)); }));
    EXPECT_TRUE(is_refused({"heddle_launch: kernel"}, [] { check(heddle_launch(nullptr, nullptr, nullptr, 0)); }));
    EXPECT_TRUE(is_refused({"device must not be NULL"}, [&] { check(heddle_device_get_queue(nullptr, &queue)); }));
    EXPECT_TRUE(is_refused({"sizeof"}, [&] { check(heddle_device_get_info(cpu.handle(), &info)); }));
    EXPECT_TRUE(is_refused({"gpu:N", "tpu"}, [] { Device::open("tpu"); }));
    EXPECT_TRUE(is_refused({"99"}, [&] { UntypedBuffer(cpu, 99, 1); }));
    EXPECT_TRUE(is_refused({"kind"}, [&] { Buffer<int>(cpu, 1).fill(heddle_value{}); }));
    EXPECT_EQ(queue, nullptr);
    heddle_buffer_release(nullptr);
}

TEST(CInterface, TakesTheStructsOfOlderAndNewerHeaders) {
    const Device cpu = Device::cpu();
    heddle_device_info older{.size = offsetof(heddle_device_info, name)};
    check(heddle_device_get_info(cpu.handle(), &older));
    EXPECT_STREQ(older.id, "cpu");
    EXPECT_EQ(older.name, nullptr);

    struct {
        heddle_queue_options known;
        std::uint64_t later;
    } newer{{.size = sizeof newer, .units = 1}, 0};
    heddle_queue* queue = nullptr;
    check(heddle_queue_create(cpu.handle(), &newer.known, &queue));
    EXPECT_EQ(Queue(queue).units(), 1U);
    newer.later = 1;
    EXPECT_EQ(heddle_queue_create(cpu.handle(), &newer.known, &queue), HEDDLE_ERROR_UNSUPPORTED);
}

TEST(CInterface, IsAllThatTheLibraryExports) {
    const std::set<std::string> exported = ElfFile(built_library("libheddle.so")).exports();
    EXPECT_TRUE(exported.contains("heddle_launch"));
    for (const std::string& name : exported) {
        EXPECT_TRUE(name.starts_with("heddle_")) << name;
    }
}

}  // namespace
}  // namespace heddle::testing
