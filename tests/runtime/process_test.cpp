// What a process meets once: a driver that is missing or fails, a fault, a fork, and its own exit.
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "cuda/driver_api.hpp"
#include "support.hpp"

namespace heddle::testing {
namespace {

using Ints = std::vector<int>;

void expect_to_work(const Device& device) {
    const Ints cells(1 << 20, 7);  // Enough for several threads.
    EXPECT_TRUE(Buffer<int>(device, cells).download() == cells);
    Ints cell{0};
    kernels(device).kernel("set").launch(Grid(1, 1), cell, 3);
    EXPECT_EQ(cell[0], 3);
}

void expect_no_gpu(std::initializer_list<std::string_view> words) {
    unsetenv("HEDDLE_DEVICE");
    EXPECT_EQ(gpu_count(), 0U);
    EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, words, [] { Device::gpu(); }));
    const Device best = Device::best();
    EXPECT_EQ(best.id(), "cpu");
    EXPECT_NE(std::string_view(best.info().reason).find(*words.begin()), std::string_view::npos);
    expect_to_work(best);
}

void expect_no_gpu_with(const char* setting, const char* value, std::initializer_list<std::string_view> words) {
    in_new_process([&] {
        setenv(setting, value, 1);
        load_driver();
        expect_no_gpu(words);
        const bool only_lacks_a_gpu = std::atoi(value) == cuda::error_no_device;
        EXPECT_EQ(diagnose().find(R"("driver_is_broken":false)") != std::string::npos, only_lacks_a_gpu);
    });
}

template <class Function>
Function* driver_function(const char* name) {
    return reinterpret_cast<Function*>(driver_symbol(name));
}

TEST(Driver, ThatCannotBeLoadedGivesThePlacesTriedAndTheRemedy) {
    // An empty file hides the machine's own driver, if it has one.
    in_new_process_with_libraries(
        [](const auto& folder) { std::ofstream(folder / "libcuda.so.1").flush(); },
        [](const auto& folder) {
            expect_no_gpu({"cannot be loaded", "Tried", folder.c_str(), "system's", "Install"});
        });
}

TEST(Driver, ThatIsUnusableGivesTheCauseAndTheRemedy) {
    expect_no_gpu_with("STAND_IN_VERSION", "11040", {"CUDA 11.4", "12.0", "525"});
    expect_no_gpu_with("STAND_IN_cuDriverGetVersion", "34", {"stub", "stand-in-driver", "LD_LIBRARY_PATH"});
    expect_no_gpu_with("STAND_IN_cuInit", "34", {"stub"});
    expect_no_gpu_with("STAND_IN_cuInit", "100", {"finds no GPU", "nvidia-smi"});
    expect_no_gpu_with("STAND_IN_cuInit", "803", {"kernel module", "restart"});
    expect_no_gpu_with("STAND_IN_cuInit", "3", {"forked"});
    in_new_process([] {
        load_driver("partial-driver");
        expect_no_gpu({"lacks cuDriverGetVersion", "partial-driver", "Install"});
    });
}

TEST(Driver, WithTwoGpusKeepsThemApart) {
    in_new_process([] {
        load_driver();
        EXPECT_EQ(gpu_count(), 2U);
        EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, {"gpu:2", "gpu:1"}, [] { Device::gpu(2); }));
        const Buffer<int> cell(Device::gpu(1), 1);
        EXPECT_TRUE(is_refused({"gpu:0", "gpu:1"}, [&] { kernels().kernel("set").launch(Grid(1, 1), cell, 1); }));
    });
}

TEST(Driver, ThatRefusesACallIsReportedAndTheGpuGoesOn) {
    in_new_process([] {
        load_driver();
        const auto refusing = [](const char* setting, const char* result, heddle_status status, const char* word) {
            Ints cell{0};
            setenv(setting, result, 1);
            EXPECT_TRUE(fails(status, {word, "gpu:0"}, [&] { kernels().kernel("set").launch(Grid(1, 1), cell, 1); }));
            unsetenv(setting);
            EXPECT_EQ(cell[0], 0);
        };
        refusing("STAND_IN_cuDevicePrimaryCtxRetain", "2", HEDDLE_ERROR_OUT_OF_MEMORY, "start a context");
        refusing("STAND_IN_cuModuleLoadData", "222", HEDDLE_ERROR_DEVICE, "install-nvrtc");
        refusing("STAND_IN_cuMemHostAlloc", "2", HEDDLE_ERROR_OUT_OF_MEMORY, "pin host memory");
        refusing("STAND_IN_cuLaunchKernel", "701", HEDDLE_ERROR_DEVICE, "Cannot launch set");
        refusing("STAND_IN_cuMemcpyDtoHAsync_v2", "1", HEDDLE_ERROR_DEVICE, "download");
        expect_to_work(gpu());
    });
}

TEST(Queues, ThatLostAsynchronousResultsNeverClaimToHaveThem) {
    in_new_process([] {
        load_driver();
        const Queue queue = gpu().create_queue();
        Ints cell{0};
        kernels().kernel("set").launch_async(Grid(1, 1).on(queue), cell, 1);
        setenv("STAND_IN_cuMemcpyDtoHAsync_v2", "2", 1);
        EXPECT_TRUE(fails(HEDDLE_ERROR_DEVICE, {"asynchronous", "download"}, [&] { queue.wait(); }));
        unsetenv("STAND_IN_cuMemcpyDtoHAsync_v2");
        EXPECT_TRUE(fails(HEDDLE_ERROR_DEVICE, {"asynchronous", "new one"}, [&] { queue.wait(); }));
        EXPECT_EQ(cell[0], 0);
        kernels().kernel("set").launch(Grid(1, 1), cell, 2);
        EXPECT_EQ(cell[0], 2);
    });
}

TEST(Queues, ThatOnlyReadOneBufferDoNotWaitForEachOther) {
    in_new_process([] {
        load_driver();  // It runs only the work that a wait depends on.
        const Kernel copy = kernels().kernel("slow_copy");
        const Queue left = gpu().create_queue();
        const Queue right = gpu().create_queue();
        const Buffer<int> left_out(left, 1);
        const Buffer<int> right_out(right, 1);
        const Buffer<int> input(gpu(), Ints{4});
        const Event uploaded = input.queue().record();
        left.after(uploaded);
        right.after(uploaded);
        copy.launch(Grid(1, 1).on(left), input, left_out, 1);
        const Event left_done = left.record();
        copy.launch(Grid(1, 1).on(right), input, right_out, 1);
        EXPECT_EQ(right_out.download(), Ints{4});
        EXPECT_FALSE(left_done.is_done());
        EXPECT_EQ(left_out.download(), Ints{4});
    });
}

TEST(Pool, ReusesMemoryAndGivesItBackWhenItIsShort) {
    in_new_process([] {
        load_driver();
        const auto allocations = driver_function<int()>("stand_in_allocations");
        const auto round_trip = [] { EXPECT_EQ(Buffer<int>(gpu(), Ints(1000, 3)).download(), Ints(1000, 3)); };
        round_trip();
        const int before = allocations();
        round_trip();
        round_trip();
        EXPECT_EQ(allocations(), before);

        constexpr std::uint64_t mebibyte = 1 << 20;  // The stand-in has 256.
        Buffer<char>(gpu(), 60 * mebibyte).fill(1);
        const Buffer<char> most(gpu(), 250 * mebibyte);
        EXPECT_TRUE(fails(HEDDLE_ERROR_OUT_OF_MEMORY, {"6291456 of its 268435456 are free"},
                          [] { Buffer<char>(gpu(), 8 * mebibyte); }));
    });
}

TEST(Pool, GivesBackWhatNobodyHoldsWhenItIsTrimmed) {
    in_new_process([] {
        load_driver();
        const auto allocated = driver_function<std::size_t()>("stand_in_allocated_bytes");
        Device::cpu().trim();
        gpu().trim();
        const Buffer<int> held(gpu(), Ints{1});
        const std::size_t before = allocated();
        Buffer<char>(gpu(), 1 << 20).fill(1);
        EXPECT_GT(allocated(), before);
        gpu().trim();
        EXPECT_EQ(allocated(), before);
        EXPECT_EQ(held.download(), Ints{1});
    });
}

TEST(Context, IsThePrimaryOneAndTheCallersIsLeftAsItWas) {
    using Handle = cuda::ContextHandle;
    const auto current = [] {
        Handle context = nullptr;
        driver_function<int(Handle*)>("cuCtxGetCurrent")(&context);
        return context;
    };
    const Buffer<int> buffer(gpu(), Ints{1});
    buffer.queue().wait();
    EXPECT_EQ(current(), nullptr);

    Handle primary = nullptr;
    ASSERT_EQ(driver_function<int(Handle*, int)>("cuDevicePrimaryCtxRetain")(&primary, 0), 0);
    ASSERT_EQ(driver_function<int(Handle)>("cuCtxPushCurrent_v2")(primary), 0);
    cuda::StreamHandle stream = nullptr;
    EXPECT_EQ(driver_function<int(cuda::StreamHandle*, unsigned)>("cuStreamCreate")(&stream, 0), 0);
    const auto set = driver_function<int(cuda::Address, unsigned, std::size_t, cuda::StreamHandle)>("cuMemsetD32Async");
    EXPECT_EQ(set(buffer.info().address, 5, 1, stream), 0);
    EXPECT_EQ(driver_function<int(cuda::StreamHandle)>("cuStreamSynchronize")(stream), 0);
    EXPECT_EQ(buffer.download(), Ints{5});
    EXPECT_EQ(current(), primary);
    driver_function<int(Handle*)>("cuCtxPopCurrent_v2")(&primary);
}

void expect_lasting_fault(const char* kernel, const char* error, const std::function<void()>& cause) {
    const Device device = gpu();
    const Queue queue = device.create_queue();
    const Buffer<int> buffer(queue, Ints{1});
    const Kernel innocent = kernels().kernel("weigh");
    innocent.launch(Grid(1, 1), buffer);
    queue.wait();
    const std::string culprit = std::string("The kernel ") + kernel + " faulted";
    const auto names_it = [&](const std::function<void()>& call) {
        return fails(HEDDLE_ERROR_FAULT, {culprit, error, "new process"}, call);
    };
    EXPECT_TRUE(names_it(cause));
    EXPECT_TRUE(names_it([&] { innocent.launch(Grid(1, 1), buffer); }));
    EXPECT_TRUE(names_it([&] { buffer.download(); }));
    EXPECT_TRUE(names_it([&] { Buffer<int>(queue, 1); }));
    EXPECT_TRUE(names_it([&] { device.compile("__global__ void k() {}"); }));
    unsetenv("HEDDLE_DEVICE");
    EXPECT_EQ(Device::best().id(), "cpu");
    expect_to_work(Device::cpu());
}

TEST(Fault, IsNamedByEveryLaterCall) {
    in_new_process([] {
        expect_lasting_fault("set", "CUDA_ERROR_ILLEGAL_ADDRESS", [] {
            kernels().kernel("set").launch(Grid(1, 1), nullptr, 1);
            gpu().queue().wait();
        });
    });
}

TEST(Fault, OfTheHardwareLastsToo) {
    for (const char* uncorrectable : {"214", "220"}) {
        in_new_process([&] {
            load_driver();
            expect_lasting_fault("set", "hardware", [&] {
                Ints cell{0};
                setenv("STAND_IN_cuEventSynchronize", uncorrectable, 1);
                kernels().kernel("set").launch(Grid(1, 1), cell, 1);
            });
        });
    }
}

TEST(Fault, ThatAReleaseMeetsShowsAtTheNextCall) {
    in_new_process(
        [] {
            expect_lasting_fault("insist", "CUDA_ERROR_ASSERT", [] {
                gpu().compile(kernel_source(), {.name = "kernels.cu"}).kernel("insist").launch(Grid(1, 1), -1);
                gpu().queue().record();
            });
        },
        "number > 0");
}

TEST(Fault, OnTheCpuEndsOnlyItsLaunch) {
    const Kernel insist = kernels(Device::cpu()).kernel("insist");
    EXPECT_TRUE(fails(HEDDLE_ERROR_FAULT, {"insist", "number > 0", "kernels.cu"}, [&] {
        insist.launch(Grid(8, 64), -1);
        Device::cpu().queue().wait();
    }));
    insist.launch(Grid(8, 64), 1);
    expect_to_work(Device::cpu());
}

TEST(Fork, BeforeGpuWorkLeavesBothDevicesWorking) {
    in_new_process([] {
        const auto use_both = [] {
            expect_to_work(Device::cpu());
            expect_to_work(gpu());
        };
        in_forked_child(use_both);
        expect_to_work(Device::cpu());
        in_forked_child(use_both);
    });
}

TEST(Fork, AfterGpuWorkGivesAnErrorAndLeavesTheParentUnharmed) {
    in_new_process([] {
        const Device device = gpu();
        Buffer<int> buffer(device, Ints{1});
        Kernel set = device.compile(kernel_source(), {.name = "kernels.cu"}).kernel("set");
        Event event = device.queue().record();
        in_forked_child([&] {
            expect_no_gpu({"forked", "Fork before"});
            EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, {"forked"}, [&] { buffer.download(); }));
            EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, {"forked"}, [&] { set.launch(Grid(1, 1), buffer, 2); }));
            EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, {"forked"}, [&] { event.wait(); }));
            EXPECT_TRUE(fails(HEDDLE_ERROR_NO_DEVICE, {"forked"}, [&] { device.compile(""); }));
            buffer = {};
            set = {};
            event = {};
        });
        set.launch(Grid(1, 1), buffer, 3);
        EXPECT_EQ(buffer.download(), Ints{3});
    });
}

TEST(Exit, WithLiveHandlesAndQueuedWorkIsQuiet) {
    for (const bool on_gpu : {false, true}) {
        in_new_process([&] {
            // Made before the driver or the plug-in starts, and so released after it has shut down.
            static Buffer<int> released_at_exit;
            static Kernel kernel;
            const Device device = on_gpu ? gpu() : Device::cpu();
            released_at_exit = Buffer<int>(device, Ints{1});
            kernel = kernels(device).kernel("slow_copy");
            static const auto* volatile never_released = new Buffer<int>(device, 1);
            kernel.launch(Grid(1, 1), released_at_exit, *never_released, 1);
        });
    }
}

}  // namespace
}  // namespace heddle::testing
