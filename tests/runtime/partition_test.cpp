#include <gmock/gmock.h>
#include <sched.h>

#include <bit>
#include <cmath>
#include <set>

#include "support.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using Units = std::vector<std::uint32_t>;

Units units_of(const std::vector<Partition>& partitions) {
    Units units(partitions.size());
    std::ranges::transform(partitions, units.begin(), &Partition::units);
    return units;
}

void expect_saxpy_to_work(const Queue& queue) {
    const Buffer<float> x(queue.device(), std::vector<float>(1000, 2));
    x.queue().wait();
    std::vector<float> y(1000, 1);
    kernels(queue.device()).kernel("saxpy").launch(Grid::cover(1000).on(queue), 3, x, y, 1000);
    EXPECT_THAT(y, Each(7));
}

using Partitions = OnEachDevice;
HEDDLE_ON_EACH_DEVICE(Partitions);

TEST_P(Partitions, ServeTheDevicesBuffersAndModulesAfterTheirRelease) {
    const std::uint32_t least = device.groups().units_each;
    const Queue queue = device.split({1}).front().create_queue();
    EXPECT_EQ(queue.units(), least);
    expect_saxpy_to_work(queue);
    EXPECT_EQ(device.create_queue(1).units(), least);
    EXPECT_THAT(units_of(device.split_by_share({1})), ElementsAre(device.info().units));
}

TEST_P(Partitions, ThatDoNotFitAreRefusedWithTheNumbers) {
    const std::uint32_t all = device.info().units;
    EXPECT_TRUE(is_refused({std::to_string(all) + " + 1 units"}, [&] { device.split({all, 1}); }));
    EXPECT_TRUE(is_refused({"4294967295 + 4294967295"}, [&] { device.split({UINT32_MAX, UINT32_MAX}); }));
    EXPECT_TRUE(is_refused({"+ 0 units"}, [&] { device.split({all, 0}); }));
    EXPECT_TRUE(is_refused({"all its partitions but one"}, [&] { device.split({0, 0}); }));
    EXPECT_TRUE(is_refused({"at least one"}, [&] { device.split({}); }));
    for (const std::vector<double>& shares : {std::vector{0.6, 0.5}, {0.0}, {std::nan("")}}) {
        EXPECT_TRUE(is_refused({"Shares must"}, [&] { device.split_by_share(shares); }));
    }
}

TEST(GpuPartitions, AreDealtFromGroupsAndARest) {
    in_new_process([] {
        load_driver();
        const Device device = Device::gpu();  // Three groups of 8 and a rest of 4, or 14 groups of 2.
        EXPECT_THAT(units_of(device.split({1, 9})), ElementsAre(8, 16));
        EXPECT_THAT(units_of(device.split({0, 8})), ElementsAre(20, 8));
        EXPECT_THAT(units_of(device.split({8, 10, 8})), ElementsAre(8, 12, 8));
        EXPECT_THAT(units_of(device.split({3, 0}, Step::finest)), ElementsAre(4, 24));
        EXPECT_THAT(units_of(device.split_by_share({0.25, 0.75}, Step::finest)), ElementsAre(6, 22));
        EXPECT_THAT(units_of(device.split_by_share({0.5, 0.1}, Step::finest)), ElementsAre(14, 2));
        EXPECT_EQ(device.split({8}).front().cores(), 1024);
        EXPECT_TRUE(is_refused({"4 groups", "28 SMs", "3 groups of 8", "finest"}, [&] { device.split({1, 1, 1, 1}); }));
    });
}

TEST(GpuPartitions, NeedARecentDriver) {
    in_new_process([] {
        setenv("STAND_IN_VERSION", "12020", 1);
        load_driver();
        EXPECT_TRUE(fails(HEDDLE_ERROR_UNSUPPORTED, {"12.5", "12.2"}, [] { Device::gpu().split({8}); }));
        EXPECT_TRUE(fails(HEDDLE_ERROR_UNSUPPORTED, {"12.5"}, [] { Device::gpu().create_queue(8); }));
        EXPECT_EQ(Device::gpu().create_queue().units(), 28);
    });
}

TEST(GpuPartitions, ShareAStreamWithOtherCode) {
    const Queue own = gpu().split({1}).front().create_queue();
    const heddle_cuda_handles handles = own.cuda_handles();
    EXPECT_NE(handles.green_context, nullptr);
    EXPECT_NE(handles.context, gpu().queue().cuda_handles().context);
    const Queue wrapped = gpu().wrap(handles.stream);
    EXPECT_EQ(wrapped.units(), own.units());
    expect_saxpy_to_work(wrapped);
    EXPECT_TRUE(fails(HEDDLE_ERROR_UNSUPPORTED, {"no CUDA stream"}, [] { Device::cpu().queue().cuda_handles(); }));
    EXPECT_TRUE(fails(HEDDLE_ERROR_UNSUPPORTED, {"only a GPU"}, [] { Device::cpu().wrap(nullptr); }));
}

TEST(OtherCudaCode, ItsMemoryIsUsedInPlaceAndChecked) {
    const Buffer owner(gpu(), std::vector{1, 2, 3, 4});
    const std::uint64_t address = owner.info().address;
    Buffer<int>::wrap(gpu(), std::bit_cast<int*>(address) + 1, 2).fill(7);
    EXPECT_EQ(owner.download(), (std::vector{1, 7, 7, 4}));

    const auto wrap = [](const Device& device, std::uint64_t count, std::uint64_t at) {
        return [=, &device] { UntypedBuffer::wrap(device, HEDDLE_TYPE_INT32, count, at); };
    };
    const int on_host = 0;
    EXPECT_TRUE(is_refused({"allocated none"}, wrap(gpu(), 1, std::bit_cast<std::uint64_t>(&on_host))));
    EXPECT_TRUE(is_refused({"allocation ends"}, wrap(gpu(), std::uint64_t{1} << 40, address)));
    EXPECT_TRUE(is_refused({"no multiple of 4"}, wrap(gpu(), 1, address + 2)));
    EXPECT_TRUE(fails(HEDDLE_ERROR_UNSUPPORTED, {"host array"}, wrap(Device::cpu(), 1, address)));
    EXPECT_EQ(Buffer<int>::wrap(gpu(), nullptr, 0).size(), 0U);
}

TEST(GpuPartitions, AStreamOrMemoryOfAnotherGpuIsRefused) {
    in_new_process([] {
        load_driver();
        for (const Queue& other : {Device::gpu(1).queue(), Device::gpu(1).create_queue(8)}) {
            EXPECT_TRUE(is_refused({"another GPU"}, [&] { Device::gpu(0).wrap(other.cuda_handles().stream); }));
        }
        const Buffer<int> other(Device::gpu(1), 1);
        EXPECT_TRUE(is_refused({"it is on gpu:1"}, [&] {
            UntypedBuffer::wrap(Device::gpu(0), HEDDLE_TYPE_INT32, 1, other.info().address);
        }));
    });
}

std::set<int> cpus_of_this_thread() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::set<int> cpus;
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &allowed)) {
            cpus.insert(cpu);
        }
    }
    return cpus;
}

TEST(CpuPartitions, PinTheirWorkToDisjointThreadsAndLeaveTheCallerAsItWas) {
    const Device cpu = Device::cpu();
    const std::set<int> before = cpus_of_this_thread();
    std::set<int> taken;
    const std::vector<float> values{1, 2, 8, 9};
    for (const Partition& partition : cpu.split(cpu.info().units == 1 ? Units{1} : Units{1, 0})) {
        std::set<int> seen;
        kmeans(values, {.k = 2, .progress = [&](std::string_view, double) { seen = cpus_of_this_thread(); }},
               partition.create_queue());
        EXPECT_THAT(seen, ::testing::UnorderedElementsAreArray(partition.cpus()));
        taken.merge(seen);
        EXPECT_TRUE(seen.empty());
    }
    EXPECT_EQ(taken.size(), cpu.info().units);
    EXPECT_EQ(cpus_of_this_thread(), before);
}

TEST(CpuPartitions, WorkInAForkedChild) {
    const Queue queue = Device::cpu().split({0}).front().create_queue();
    const std::vector<float> ones(1 << 22, 1);
    EXPECT_EQ(dot(ones, ones, queue), 1 << 22);
    in_forked_child([&] { EXPECT_EQ(dot(ones, ones, queue), 1 << 22); });
}

}  // namespace
}  // namespace heddle::testing
