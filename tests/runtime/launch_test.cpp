// Launches, on the CPU, and on the machine's GPU or the stand-in's.
#include <array>
#include <cstdio>
#include <thread>
#include <vector>

#include "support.hpp"

namespace heddle::testing {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

const Grid one_thread(1, 1);
constexpr const char* saxpy_signature = "saxpy(float a, const float* x, float* y, int n)";

struct alignas(16) Float4 {
    float x, y, z, w;
};

class Launch : public OnEachDevice {
protected:
    const Module& module = kernels(device);
    Kernel saxpy = module.kernel("saxpy");
    Kernel slow_copy = module.kernel("slow_copy");
    Kernel set = module.kernel("set");
    Floats x{1, 2, 3};
    Floats y{10, 20, 30};
    const Floats untouched = y;
    const Floats result{12, 24, 36};
};

HEDDLE_ON_EACH_DEVICE(Launch);

TEST_P(Launch, TakesHostArraysBuffersOrBoth) {
    const Buffer<float> x_there(device, x);
    const Buffer<float> y_there(device, y);
    saxpy.launch(Grid::cover(3), 2, x_there, y_there, 3);
    EXPECT_EQ(y_there.download(), result);
    saxpy.launch(Grid::cover(3), 2, x, y, 3);
    EXPECT_EQ(y, result);
    saxpy.launch(Grid::cover(2), 1, x_there.view(1, 2), y, 2);
    EXPECT_EQ(y, (Floats{14, 27, 36}));
}

TEST_P(Launch, NeverWritesAnArrayForAPointerToConst) {
    static constexpr std::array in_read_only_pages{1.F, 2.F, 3.F};
    saxpy.launch(Grid::cover(3), 2, Array(const_cast<float*>(in_read_only_pages.data()), 3, HEDDLE_TYPE_FLOAT32), y, 3);
    EXPECT_EQ(y, result);
}

TEST_P(Launch, ConvertsNumbersOrNamesTheParameter) {
    const Kernel echo = module.kernel("echo");
    std::vector<double> out(5);
    echo.launch(one_thread, 0.1, -7.0, 4000000000LL, 9007199254740993ULL, true, out);
    EXPECT_EQ(out, (std::vector<double>{0.1F, -7, 4e9, 993, 1}));
    EXPECT_TRUE(is_refused({"(f)", "1e+300"}, [&] { echo.launch(one_thread, 1e300, 0, 0, 0, 0, out); }));
    EXPECT_TRUE(is_refused({"(i)", "1.5"}, [&] { echo.launch(one_thread, 0, 1.5, 0, 0, 0, out); }));
    EXPECT_TRUE(is_refused({"(i)", "2147483648"}, [&] { echo.launch(one_thread, 0, 1LL << 31, 0, 0, 0, out); }));
    EXPECT_TRUE(is_refused({"(u)", "-1"}, [&] { echo.launch(one_thread, 0, 0, -1, 0, 0, out); }));
}

TEST_P(Launch, RefusesWrongArgumentsAndThenWorks) {
    const Grid grid = Grid::cover(3);
    std::vector<double> doubles(3);
    const Array strided({.host = x.data(), .count = 2, .type = HEDDLE_TYPE_FLOAT32, .flags = HEDDLE_ARRAY_STRIDED});
    EXPECT_TRUE(is_refused({saxpy_signature, "received 3"}, [&] { saxpy.launch(grid, 2, x, y); }));
    EXPECT_TRUE(is_refused({saxpy_signature, "received 5"}, [&] { saxpy.launch(grid, 2, x, y, 3, 3); }));
    EXPECT_TRUE(is_refused({saxpy_signature, "(a)", "an array"}, [&] { saxpy.launch(grid, x, 2, y, 3); }));
    EXPECT_TRUE(is_refused({"(x)", "float32", "float64"}, [&] { saxpy.launch(grid, 2, doubles, y, 3); }));
    EXPECT_TRUE(is_refused({"(x)", "a string"}, [&] { saxpy.launch(grid, 2, "text", y, 3); }));
    EXPECT_TRUE(is_refused({"(x)", "the number 0"}, [&] { saxpy.launch(grid, 2, 0, y, 3); }));
    EXPECT_TRUE(is_refused({"(x)", "struct"}, [&] { saxpy.launch(grid, 2, Float4{}, y, 3); }));
    EXPECT_TRUE(is_refused({"(x)", "contiguous"}, [&] { saxpy.launch(grid, 2, strided, y, 3); }));
    EXPECT_TRUE(is_refused({"(y)", "read-only"}, [&] { saxpy.launch(grid, 2, x, std::as_const(y), 3); }));
    EXPECT_EQ(y, untouched);
    saxpy.launch(grid, 2, x, y, 3);
    EXPECT_EQ(y, result);
}

TEST_P(Launch, RefusesWhatBelongsToAnotherDevice) {
    const Queue other = device.is_gpu() ? Device::cpu() : gpu();
    const Buffer<float> foreign(other, x);
    EXPECT_TRUE(is_refused({"(x)", "gpu:0", "cpu"}, [&] { saxpy.launch(one_thread, 2, foreign, y, 3); }));
    EXPECT_TRUE(is_refused({"gpu:0", "cpu"}, [&] { saxpy.launch(one_thread.on(other), 2, x, y, 3); }));
    EXPECT_TRUE(is_refused({"gpu:0", "cpu"}, [&] { device.queue().after(other.record()); }));
    EXPECT_TRUE(is_refused({"gpu:0", "cpu"}, [&] { device.queue().record().milliseconds_since(other.record()); }));
    const Kernel unloaded =
        compile_for(device.is_gpu() ? "sm_90" : "cpu", kernel_source(), {.name = "kernels.cu"}).kernel("saxpy");
    EXPECT_TRUE(is_refused({"for a device"}, [&] { unloaded.launch(one_thread, 2, x, y, 3); }));
}

TEST_P(Launch, TreatsOverlappingHostArraysAsOneBuffer) {
    saxpy.launch(Grid::cover(3), 2, y, y, 3);
    EXPECT_EQ(y, (Floats{30, 60, 90}));

    const Kernel write_then_read = module.kernel("write_then_read");
    Ints cells{1, 2, 3, 4};
    const std::span all(cells);
    write_then_read.launch(one_thread, all.first(2), all.subspan(1), all.last(1));
    EXPECT_EQ(cells, (Ints{1, 42, 3, 42}));
    write_then_read.launch(one_thread, all, nullptr, all.subspan(2, 1));
    EXPECT_EQ(cells, (Ints{1, 42, -1, 42}));
}

TEST_P(Launch, PassesStructsByValue) {
    struct Tagged {
        char tag;
        Float4 vector;
    };
    const Kernel unpack = module.kernel("unpack");
    const Tagged tagged{2, {3, 0, 0, 4}};
    const Floats lanes{0, 0, 0, 5};
    Floats out(5);
    unpack.launch(one_thread, 1, tagged, by_value(lanes), out);
    EXPECT_EQ(out, (Floats{1, 2, 3, 4, 5}));
    unpack.launch(one_thread, 1, tagged, Float4{0, 0, 0, 6}, out);
    EXPECT_EQ(out[4], 6);
    const std::array<char, 17> packed{};
    EXPECT_TRUE(is_refused({"(tagged)", "32-byte", "17"},
                           [&] { unpack.launch(one_thread, 1, by_value(packed), Float4{}, out); }));
    EXPECT_TRUE(is_refused({"(vector)", "4 float32", "4 int32"},
                           [&] { unpack.launch(one_thread, 1, tagged, by_value(Ints(4)), out); }));
}

TEST_P(Launch, AlignsVectorsOrRefusesThem) {
    const Kernel last_lane = module.kernel("last_lane");
    Floats cells{0, 1, 2, 3, 4};
    last_lane.launch(one_thread, std::span(cells).subspan(1), cells);
    EXPECT_EQ(cells[0], 4);
    last_lane.launch(one_thread, std::vector<Float4>{{0, 0, 0, 9}}, cells);
    EXPECT_EQ(cells[0], 9);
    const Buffer<float> there(device, cells);
    EXPECT_TRUE(is_refused({"groups of 4", "5 float32"}, [&] { last_lane.launch(one_thread, there, y); }));
    EXPECT_TRUE(is_refused({"multiple of 16"}, [&] { last_lane.launch(one_thread, there.view(1, 4), y); }));
}

TEST_P(Launch, CoversWithWholeBlocks) {
    using Shape = std::vector<unsigned>;
    const auto shape_of = [&](const Grid& grid, const char* kernel = "shape") {
        Shape out(4);
        module.kernel(kernel).launch(grid, out);
        return out;
    };
    EXPECT_EQ(shape_of(Grid::cover(256)), (Shape{1, 1, 256, 1}));
    EXPECT_EQ(shape_of(Grid::cover(257)), (Shape{2, 1, 256, 1}));
    EXPECT_EQ(shape_of(Grid::cover({33, 16})), (Shape{3, 1, 16, 16}));
    EXPECT_EQ(shape_of(Grid::cover({33, 5}, {32, 2})), (Shape{2, 3, 32, 2}));
    EXPECT_EQ(shape_of(Grid::cover(1000), "narrow")[0], 64U);
    Floats none;
    saxpy.launch(one_thread, 2, none, none, 0);
}

TEST_P(Launch, RefusesShapesPastTheLimits) {
    const auto refuses = [&](const Grid& grid, std::initializer_list<std::string_view> words) {
        return is_refused(words, [&] { saxpy.launch(grid, 2, x, y, 3); });
    };
    const std::uint64_t shared = device.info().max_shared_bytes;
    EXPECT_TRUE(refuses(Grid(1, 2048), {"1024", "2048"}));
    EXPECT_TRUE(refuses(Grid(1, {64, 32}), {"1024 threads", "2048"}));
    EXPECT_TRUE(refuses(Grid(0, 32), {"grid", "0 x 1 x 1"}));
    EXPECT_TRUE(refuses(Grid(1, 0), {"block", "0 x 1 x 1"}));
    EXPECT_TRUE(refuses(Grid({1, 65536}, 1), {"65535", "65536"}));
    EXPECT_TRUE(refuses(Grid((1LL << 32) + 1, 1), {"2147483647", "4294967297"}));
    EXPECT_TRUE(refuses(Grid::cover(-1), {"2147483647"}));
    for (const Extent empty : {Extent(0), Extent(3, 0), Extent(3, 1, 0), Extent(3, 0, 0), Extent(0, 0, 0)}) {
        EXPECT_TRUE(refuses(Grid::cover(empty), {"at least 1 x 1 x 1", "unused dimensions"}));
    }
    EXPECT_TRUE(refuses(one_thread.shared(shared + 1), {std::to_string(shared), "shared memory"}));
    std::vector<unsigned> out(1);
    EXPECT_TRUE(is_refused({"64 threads", "launch bounds"}, [&] { module.kernel("narrow").launch(Grid(1, 65), out); }));
    EXPECT_EQ(y, untouched);
}

TEST_P(Launch, GivesAllTheSharedMemoryThatTheDeviceHas) {
    const std::uint64_t bytes = device.info().max_shared_bytes;
    Ints value{41};
    module.kernel("through_shared").launch(one_thread.shared(bytes), (bytes / sizeof(int)) - 1, value);
    EXPECT_EQ(value[0], 42);
}

TEST_P(Launch, SeesVariablesAfterTheModuleIsGone) {
    Module own = device.compile(kernel_source(), {.name = "kernels.cu"});
    const Kernel weigh = own.kernel("weigh");
    const auto calls = own.variable<int>("calls");
    const auto weights = own.variable<int>("weights");
    own = {};
    weights.upload(Ints{40, 0, 0, 1});
    weights.view(3, 1).fill(2);
    calls.fill(6);
    Ints out(1);
    weigh.launch(one_thread, out);
    EXPECT_EQ(out[0], 42);
    EXPECT_EQ(calls.download(), Ints{7});
}

TEST_P(Launch, PrintsByTheNextWait) {
    ::testing::internal::CaptureStdout();
    module.kernel("greet").launch(Grid(1, 2), 7);
    device.queue().wait();
    EXPECT_EQ(::testing::internal::GetCapturedStdout(), "hello 7\nhello 7\n");
}

TEST_P(Launch, AsynchronouslyKeepsTheOrderOfHostArrays) {
    saxpy.launch_async(Grid::cover(3), 1, x, y, 3);
    saxpy.launch_async(Grid::cover(3), 1, x, y, 3);
    device.queue().wait();
    EXPECT_EQ(y, result);
}

TEST_P(Launch, AsynchronouslyOnAQueueThatIsReleasedEitherFinishesOrSaysSo) {
    std::string notices;
    set_notice_handler([&](std::string_view message) { notices += message; });
    saxpy.launch_async(Grid::cover(3).on(device.create_queue()), 2, x, y, 3);
    set_notice_handler({});
    // The CPU has finished before the launch returns.
    EXPECT_EQ(notices.find("asynchronous launch") != std::string::npos, device.is_gpu());
    EXPECT_EQ(y, device.is_gpu() ? untouched : result);
}

TEST_P(Launch, RunsOnTheQueueOfItsFirstBufferOrAfterAnEvent) {
    const Queue first = device.create_queue();
    const Queue second = device.create_queue();
    const Buffer<int> source(first, Ints{5});
    const Buffer<int> middle(first, Ints{0});
    Ints out(1);
    slow_copy.launch(one_thread, source, middle, 1);
    second.after(first.record());
    slow_copy.launch(one_thread.on(second), middle, out, 1);
    EXPECT_EQ(out[0], 5);
}

TEST_P(Launch, KeepsTheOrderOfEachBuffersQueue) {
    const Queue other = device.create_queue();
    const Buffer<int> source(other, Ints{5});
    const Buffer<int> out(device, Ints{0});
    slow_copy.launch(one_thread, source, out, 1);
    EXPECT_EQ(out.download(), Ints{5});

    slow_copy.launch(one_thread, Buffer<int>(device, Ints{6}), out, 1);
    set.launch(one_thread.on(other), out, 7);
    EXPECT_EQ(out.download(), Ints{7});

    // The first buffer picks the queue, and the second is only read.
    const Buffer<int> pair(other, 2);
    const Buffer<int> seen(other, 1);
    slow_copy.launch(one_thread, Buffer<int>(device, Ints{8}), out, 1);
    module.kernel("write_then_read").launch(one_thread, pair, out, seen);
    out.fill(9);
    device.queue().wait();
    EXPECT_EQ(seen.download(), Ints{8});
}

TEST_P(Launch, IsUnharmedWhenItsInputsAreDroppedAndTheirMemoryIsWanted) {
    const Queue home = device.create_queue();
    const Queue runner = device.create_queue();
    const Ints sevens(1000, 7);
    const Buffer<int> out(runner, sevens.size());
    {
        const Buffer<int> input(home, sevens);
        home.wait();
        slow_copy.launch(one_thread.on(runner), input, out, sevens.size());
    }
    std::vector<Buffer<int>> others;
    for (int other = 0; other < 20; ++other) {
        others.emplace_back(home, sevens.size()).fill(0);
    }
    home.wait();
    EXPECT_EQ(out.download(), sevens);
}

TEST_P(Launch, OnAnotherQueueFollowsTheWorkOfItsMemorysLastHolder) {
    constexpr int count = 40000;  // No other test leaves a block of this size in the pool.
    const Queue home = device.create_queue();
    const Queue runner = device.create_queue();
    const Buffer<int> source(home, Ints{1});
    Buffer<int> buffer(home, count);
    const std::uint64_t address = buffer.info().address;
    slow_copy.launch(one_thread, source, buffer, 1);
    buffer = {};
    buffer = Buffer<int>(home, count);
    EXPECT_TRUE(buffer.info().address == address || !device.is_gpu()) << "a GPU's pool gives the same block";
    set.launch(one_thread.on(runner), buffer, 2);
    runner.wait();
    EXPECT_EQ(buffer.view(0, 1).download(), Ints{2});
}

TEST_P(Launch, FinishesThoughItsCodeAndQueueAreReleased) {
    const Buffer<int> out(device, Ints{0});
    device.queue().wait();
    Event done;
    {
        const Queue queue = device.create_queue();
        const Kernel kernel = device.compile(kernel_source(), {.name = "kernels.cu"}).kernel("slow_copy");
        kernel.launch(one_thread.on(queue), Buffer<int>(queue, Ints{9}), out, 1);
        done = queue.record();
    }
    done.wait();
    EXPECT_EQ(out.download(), Ints{9});
}

TEST_P(Launch, HasEachStepOnAFreshThread) {
    Buffer<float> buffer;
    std::thread([&] { buffer = Buffer<float>(device, y); }).join();
    std::thread([&] { saxpy.launch(Grid::cover(3), 2, x, buffer, 3); }).join();
    std::thread([&] { buffer.download(y); }).join();
    std::thread([&] { buffer = {}; }).join();
    EXPECT_EQ(y, result);
}

TEST_P(Launch, OfSeveralThreadsOnOneQueueLosesNoUpdate) {
    const Kernel add = kernels(device).kernel("saxpy");
    const Buffer<float> ones(device, Floats(4096, 1));
    const Buffer<float> sums(device, Floats(4096, 0));
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (int launch = 0; launch < 500; ++launch) {
                add.launch(Grid::cover(4096), 1, ones, sums, 4096);
            }
        });
    }
    threads.clear();
    EXPECT_EQ(sums.download(), Floats(4096, 2000));
}

TEST_P(Launch, RunsOnManyThreadsWithSharedAndOwnQueues) {
    constexpr int count = 100000;
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([&, thread] {
            const Queue queue = thread < 2 ? device.queue() : device.create_queue();
            const Floats ones(count, 1);
            Floats sums(count);
            for (int round = 0; round < 10; ++round) {
                saxpy.launch(Grid::cover(count).on(queue), thread + 1, ones, sums, count);
            }
            EXPECT_TRUE(sums == Floats(count, static_cast<float>(10 * (thread + 1))));
        });
    }
}

}  // namespace
}  // namespace heddle::testing
