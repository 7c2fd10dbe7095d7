// heddle-soak SECONDS [DEVICE]: 16 threads of one process and 16 other processes run every job over and over, with one
// cache and one plan among them. It fails at an error, a wrong result, or memory that keeps growing.
#include <fmt/core.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "jobs.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int threads = 16;
constexpr int processes = 16;
constexpr int stretches = 10;

struct Footprint {
    double heap_mb;
    double resident_mb;
    std::ptrdiff_t files;
    std::ptrdiff_t tasks;

    static Footprint now() {
        const auto entries = [](const char* folder) {
            return std::distance(std::filesystem::directory_iterator(folder), {});
        };
        malloc_trim(0);
        double pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return {static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6, pages * getpagesize() / 1e6,
                entries("/proc/self/fd"), entries("/proc/self/task")};
    }

    std::string text() const {
        return fmt::format("{:.2f} MB of heap, {:.1f} resident, {} files, {} threads", heap_mb, resident_mb, files,
                           tasks);
    }
};

/// Gives the count of jobs.
std::uint64_t work_until(Clock::time_point end, const char* device_name, const std::filesystem::path& folder) {
    std::uint64_t count = 0;
    do {
        for (const heddle::testing::Job& job : heddle::testing::jobs()) {
            job.run(heddle::Device::open(device_name), folder);
            ++count;
        }
    } while (Clock::now() < end);
    return count;
}

/// Memory is measured between stretches, when no job runs. The first two stretches fill what is kept for reuse.
bool soak(int thread_count, Clock::duration length, const char* device, const std::filesystem::path& folder) try {
    std::uint64_t count = 0;
    std::vector<Footprint> footprints;
    const Clock::time_point start = Clock::now();
    for (int stretch = 1; stretch <= stretches; ++stretch) {
        std::vector<std::future<std::uint64_t>> workers(thread_count);
        std::ranges::generate(workers, [&] {
            return std::async(std::launch::async, work_until, start + (length * stretch / stretches), device, folder);
        });
        for (auto& worker : workers) {
            count += worker.get();
        }
        footprints.push_back(Footprint::now());
    }
    const Footprint& early = footprints[1];
    const Footprint& last = footprints.back();
    const bool is_flat = last.heap_mb < early.heap_mb + 1 && last.resident_mb < early.resident_mb + 16 &&
                         last.files <= early.files && last.tasks <= early.tasks + threads;
    fmt::print("{} jobs on {} thread(s): from {} to {}{}\n", count, thread_count, early.text(), last.text(),
               is_flat ? "" : ": NOT FLAT");
    return is_flat;
} catch (const std::exception& error) {
    fmt::print("FAILED: {}\n", error.what());
    return false;
}

}  // namespace

int main(int argc, char** argv) {
    const std::chrono::seconds length(argc > 1 ? std::atoi(argv[1]) : 0);
    if (length <= 0s) {
        fmt::print(stderr, "Usage: heddle-soak SECONDS [DEVICE]\n");
        return 2;
    }
    const char* device = argc > 2 ? argv[2] : "auto";
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("heddle-soak-{}", getpid());
    std::filesystem::create_directory(folder);
    setenv("HEDDLE_CACHE_DIR", (folder / "cache").c_str(), 1);
    for (int process = 0; process < processes; ++process) {
        if (fork() == 0) {
            return soak(1, length, device, folder) ? 0 : 1;
        }
    }
    bool has_passed = soak(threads, length, device, folder);
    for (int status = 0; wait(&status) > 0;) {
        has_passed = has_passed && status == 0;
    }
    std::filesystem::remove_all(folder);
    fmt::print("The soak {}.\n", has_passed ? "passed" : "FAILED");
    return has_passed ? 0 : 1;
}
