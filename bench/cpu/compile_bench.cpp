// From source to the end of a first launch on the CPU, beside NVRTC's compile of the same source.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "support/bench.hpp"
#include "support/fresh_process.hpp"
#include "support/peer_library.hpp"
#include "support/scratch_folder.hpp"

namespace heddle::bench {
namespace {

struct Outcome {
    double seconds = 0;
    bool is_right = false;
};

/// Each sample's kernel has its own name, so that nothing which a compiler keeps in memory can serve for it.
struct Sample {
    explicit Sample(int number) : kernel(fmt::format("saxpy{}", number)) {
        source.replace(source.find("saxpy"), std::string_view("saxpy").size(), kernel);
    }

    std::string kernel;
    std::string source =
#include "embedded/small.cu.inc"
        ;
};

Outcome with_heddle(const Sample& sample, bool is_cached) {
    constexpr int count = 256;
    const std::vector<float> x(count, 3);
    std::vector<float> y(count, 1);
    Module module;
    const double seconds = seconds_of([&] {
        module = Device::cpu().compile(sample.source);
        module.kernel(sample.kernel).launch(Grid::cover(count), 2.0F, x, y, count);
    });
    return {seconds, module.from_cache() == is_cached && std::ranges::count(y, 7.0F) == count};
}

/// The file that Heddle would use, or nothing. A child asks, since asking loads it.
std::string find_nvrtc() {
    const auto file = in_fresh_process([] {
        std::array<char, 1024> text{};
        const std::string report = diagnose();
        for (auto at = report.find("\"NVRTC "); at != std::string::npos; at = report.find("\"NVRTC ", at + 1)) {
            if (std::sscanf(&report[at], "\"NVRTC %*[0-9.] at %1023[^\"]", text.data()) == 1) {
                break;
            }
        }
        return text;
    });
    return file.data();
}

/// To machine code, which is neither loaded nor run.
Outcome with_nvrtc(const std::string& file, const Sample& sample) {
    std::size_t bytes = 0;
    const double seconds = seconds_of([&] {
        const PeerLibrary nvrtc = PeerLibrary::open({file.c_str()}).value();
        const char* architecture = "-arch=sm_90";
        void* program = nullptr;
        nvrtc.checked<void**, const char*, const char*, int, void*, void*>("nvrtcCreateProgram")(
            &program, sample.source.c_str(), "small.cu", 0, nullptr, nullptr);
        nvrtc.checked<void*, int, const char**>("nvrtcCompileProgram")(program, 1, &architecture);
        nvrtc.checked<void*, std::size_t*>("nvrtcGetCUBINSize")(program, &bytes);
        nvrtc.checked<void**>("nvrtcDestroyProgram")(&program);
    });
    return {seconds, bytes > 0};
}

void compare(Suite& suite, bool is_fresh) {
    const char* process = is_fresh ? "fresh" : "warm";
    const std::string first = fmt::format("CPU kernel: first compile, {} process", process);
    const std::string hit = fmt::format("CPU kernel: cache hit, {} process", process);
    if (!suite.wants(first) && !suite.wants(hit)) {
        return;
    }
    const std::string nvrtc = find_nvrtc();
    if (nvrtc.empty()) {
        Suite::leave_out(fmt::format("the compiles in a {} process", process),
                         "NVRTC was not found. Run `heddle install-nvrtc`");
        return;
    }
    std::array<std::vector<double>, 3> times;
    for (int round = 0; round <= Sampling().samples; ++round) {
        const ScratchFolder cache;
        setenv("HEDDLE_CACHE_DIR", cache.path().c_str(), 1);
        const Sample sample(round);
        const std::array<std::function<Outcome()>, 3> contenders{[&] { return with_nvrtc(nvrtc, sample); },
                                                                 [&] { return with_heddle(sample, false); },
                                                                 [&] { return with_heddle(sample, true); }};
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            const Outcome outcome = is_fresh ? in_fresh_process(contenders[index]) : contenders[index]();
            suite.check(outcome.is_right, index == 2 ? hit : first);
            // The first round reads the compilers from the disk.
            if (round > 0) {
                times[index].push_back(outcome.seconds);
            }
        }
    }
    Suite::report(first, median(times[1]), "NVRTC", median(times[0]), Target::time_ratio(1));
    Suite::report(hit, median(times[2]), "NVRTC", median(times[0]), Target::time_ratio(0.1));
}

void rows(Suite& suite) {
    // Where there is a driver, NVRTC would start it to use its cache.
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    // In this order, so that the children inherit no compiler.
    compare(suite, true);
    compare(suite, false);
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
