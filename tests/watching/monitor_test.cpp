// What Linux reports, on stand-ins for /proc and /sys. The command's tests have the stand-in for NVML.
#include "monitor/monitor.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <heddle/cpp/monitor.hpp>

namespace heddle::monitor {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using ::testing::HasSubstr;

class Monitoring : public ::testing::Test {
protected:
    Monitoring() {
        std::string name = fs::temp_directory_path() / "heddle-monitor-XXXXXX";
        root = mkdtemp(name.data());
        write("proc/meminfo", "MemTotal:        8000 kB\nMemFree:          100 kB\nMemAvailable:    6000 kB\n");
    }
    ~Monitoring() override { fs::remove_all(root); }

    void write(const fs::path& file, const std::string& text) const {
        fs::create_directories((root / file).parent_path());
        std::ofstream(root / file) << text;
    }

    void add_devfreq(const std::string& entry, const std::string& name, const std::string& load) const {
        const fs::path folder = "sys/class/devfreq/" + entry;
        write(folder / "device/of_node/name", name + "\0"s);
        write(folder / "device/load", load);
        write(folder / "cur_freq", "624750000\n");
    }

    /// Its UUID is one that no NVML knows.
    Monitor gpu(const std::string& architecture) const {
        return Monitor({.kind = HEDDLE_DEVICE_GPU, .architecture = architecture, .uuid = "0"}, root);
    }

    fs::path root;
};

TEST_F(Monitoring, TheCpuIsBusyForItsShareOfTheTicksSinceTheLastSample) {
    write("proc/stat", "cpu  100 0 100 800 0 0 0 0 0 0\ncpu0 1 1 1 1\n");
    Monitor cpu({}, root);
    EXPECT_EQ(cpu.sample().busy, std::nullopt);
    write("proc/stat", "cpu  110 5 105 850 25 2 2 1 9 0\n");
    const core::Load load = cpu.sample();
    EXPECT_EQ(load.busy, 0.25);
    EXPECT_EQ(load.memory_used_bytes, 2000 * 1024);
    EXPECT_EQ(load.memory_bytes, 8000 * 1024);
    EXPECT_EQ(load.watts, std::nullopt);
    EXPECT_EQ(cpu.sample().busy, 0.25);
    write("proc/stat", "cpu  110 5 105 950 25 2 2 1 9 0\n");
    EXPECT_EQ(cpu.sample().busy, 0.0);
    write("proc/stat", "cpu  1 0 0 1\n");
    EXPECT_EQ(cpu.sample().busy, std::nullopt);
}

TEST_F(Monitoring, WithoutProcThereAreNoFigures) {
    Monitor cpu({}, root / "absent");
    EXPECT_THAT(cpu.problem(), HasSubstr("/proc/stat"));
    EXPECT_EQ(cpu.sample().busy, std::nullopt);
    EXPECT_EQ(cpu.sample().memory_bytes, std::nullopt);
}

TEST_F(Monitoring, AJetsonsLoadComesFromItsGpusEntry) {
    add_devfreq("15340000.vic", "vic", "999\n");
    add_devfreq("54080000.nvenc", "nvenc", "999\n");
    for (const char* name : {"gpu", "ga10b", "gv11b"}) {
        add_devfreq("17000000.gpu", name, "375\n");
        Monitor orin = gpu("sm_87");
        const core::Load load = orin.sample();
        EXPECT_EQ(orin.source(), "sysfs, /proc");
        EXPECT_EQ(orin.problem(), "");
        EXPECT_EQ(load.busy, 0.375);
        EXPECT_EQ(load.clock_mhz, 624.75);
        EXPECT_EQ(load.memory_used_bytes, 2000 * 1024);
        EXPECT_EQ(load.sm_activity, std::nullopt);
    }
}

TEST_F(Monitoring, AnUnreadableLoadIsNotZero) {
    for (const char* load : {"", "\n", "busy", "-1"}) {
        add_devfreq("17000000.gpu", "gpu", load);
        EXPECT_EQ(gpu("sm_87").sample().busy, std::nullopt) << load;
    }
}

TEST_F(Monitoring, ACardIsNotGivenTheBoardsFigures) {
    add_devfreq("17000000.gpu", "gpu", "375\n");
    Monitor card = gpu("sm_86");
    EXPECT_THAT(card.problem(), HasSubstr("NVML"));
    EXPECT_EQ(card.sample().busy, std::nullopt);
    EXPECT_EQ(card.sample().memory_bytes, std::nullopt);
}

TEST(MonitorInterface, OutlivesItsDeviceAndRefusesNull) {
    const heddle::Monitor monitor(Device::cpu());
    const heddle_load load = monitor.sample();
    EXPECT_STREQ(load.source, "/proc");
    EXPECT_GT(load.memory_bytes, load.memory_used_bytes);
    EXPECT_THAT(load.watts, ::testing::IsNan());

    heddle_monitor* none = nullptr;
    heddle_load unsized{};
    EXPECT_EQ(heddle_monitor_create(nullptr, &none), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_monitor_sample(nullptr, &unsized), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_monitor_sample(monitor.handle(), nullptr), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_monitor_sample(monitor.handle(), &unsized), HEDDLE_ERROR_ARGUMENT);
    heddle_monitor_release(nullptr);
}

}  // namespace
}  // namespace heddle::monitor
