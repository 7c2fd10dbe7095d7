#include "cpu/model_name.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace heddle::cpu {
namespace {

TEST(ModelName, IsTheBoardsOrTheProcessors) {
    const std::filesystem::path proc = ::testing::TempDir() + "heddle-proc-" + std::to_string(getpid());
    std::filesystem::create_directories(proc / "device-tree");
    std::ofstream(proc / "cpuinfo") << "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd42\n";
    EXPECT_EQ(model_name(proc), "CPU");
    std::ofstream(proc / "cpuinfo") << "processor\t: 0\nmodel name\t: ARMv8 Processor rev 1 (v8l)\n";
    EXPECT_EQ(model_name(proc), "ARMv8 Processor rev 1 (v8l)");
    std::ofstream(proc / "device-tree/model") << "NVIDIA Jetson AGX Orin" << '\0';
    EXPECT_EQ(model_name(proc), "NVIDIA Jetson AGX Orin");
    std::filesystem::remove_all(proc);
}

}  // namespace
}  // namespace heddle::cpu
