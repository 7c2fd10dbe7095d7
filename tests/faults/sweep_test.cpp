// Fails each allocation and each call of the driver in turn. The job gets an error or its right result, nothing leaks,
// and the next job works.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <tuple>

#include "injection.hpp"
#include "jobs.hpp"
#include "runtime/support.hpp"

namespace heddle::testing {
namespace {

namespace fs = std::filesystem;

using Case = std::tuple<Job, bool, Fault>;

class Sweep : public ::testing::TestWithParam<Case> {
protected:
    Sweep() {
        fs::create_directory(folder);
        setenv("STAND_IN_PROMPT", "1", 1);  // As on a GPU, the work that a failed job leaves comes to an end.
    }
    ~Sweep() override { fs::remove_all(folder); }

    Device device() const { return is_on_gpu ? Device::gpu() : Device::cpu(); }
    void run() const { job.run(device(), folder); }

    /// False once the job has ended before the fault.
    bool run_with_fault(std::int64_t successes) const {
        try {
            const Injection injection(fault, successes);
            run();
        } catch (const Error& error) {
            EXPECT_THAT(error.status(), ::testing::AnyOfArray(statuses())) << successes << ": " << error.what();
            EXPECT_STRNE(error.what(), "");
            EXPECT_TRUE(has_struck()) << error.what();
        } catch (const std::bad_alloc&) {  // In the C++ header, or in the job itself.
        } catch (const std::logic_error& error) {
            ADD_FAILURE() << "after " << successes << " " << refused_function() << ": " << error.what();
        }
        // A driver that does not start stays so for the life of the process.
        if (const std::string_view call = refused_function();
            call == "cuDriverGetVersion" || call == "cuInit" || call == "cuDeviceGetCount") {
            job.run(Device::cpu(), folder);
            return true;
        }
        EXPECT_NO_THROW(run()) << "after " << successes << " " << refused_function();
        device().trim();
        return has_struck() && !HasFailure();
    }

    /// A slow job, and one in a new process, has its later faults sampled, unless HEDDLE_EVERY_FAULT is set.
    std::int64_t after(std::int64_t successes, bool is_cold = false) const {
        const bool is_sampled = (is_cold || job.is_slow) && std::getenv("HEDDLE_EVERY_FAULT") == nullptr;
        return successes + 1 + (is_sampled ? successes / (is_cold ? 6 : 16) : 0);
    }

    std::vector<heddle_status> statuses() const {
        if (fault == Fault::one_driver_call) {
            return {HEDDLE_ERROR_DEVICE, HEDDLE_ERROR_NO_DEVICE};
        }
        return {HEDDLE_ERROR_OUT_OF_MEMORY};
    }

    Holdings holdings_after_sweep() const {
        std::int64_t successes = 0;
        while (run_with_fault(successes)) {
            successes = after(successes);
        }
        RecordProperty("faults", static_cast<int>(successes));
        return holdings();
    }

    const Job& job = std::get<0>(GetParam());
    const bool is_on_gpu = std::get<1>(GetParam());
    const Fault fault = std::get<2>(GetParam());
    const fs::path folder = ::testing::TempDir() + "heddle-faults-" + std::to_string(getpid());
};

TEST_P(Sweep, InAWarmProcess) {
    if (is_on_gpu && job.needs_real_kernels && std::string_view(gpu().info().name) == "Stand-in") {
        GTEST_SKIP() << "needs a GPU";
    }
    if (is_on_gpu) {
        gpu();
    }
    run();
    // The first sweep fills what is kept for reuse. A leak would come again in each, and what is kept would not.
    std::vector<Holdings> held;
    held.reserve(8);
    do {
        held.push_back(holdings_after_sweep());
    } while (!HasFailure() && held.size() < held.capacity() && (held.size() < 2 || held.back() != held.end()[-2]));
    ASSERT_FALSE(HasFailure());
    EXPECT_EQ(held.back(), held.end()[-2]);
}

class ColdSweep : public Sweep {};

TEST_P(ColdSweep, AtTheFirstUseInAProcess) {
    in_new_process([&] {
        load_driver();
        dlopen(built_library("libheddle-cpu.so").c_str(), RTLD_NOW);  // Once, for all the children.
        in_forked_child([&] { run(); });                              // It fills the cache.
        auto* goes_on = new (mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) bool(true);
        for (std::int64_t successes = 0; *goes_on && !HasFailure(); successes = after(successes, true)) {
            in_forked_child([&] { *goes_on = run_with_fault(successes); });
        }
    });
}

std::vector<Case> cases(bool may_need_real_gpu) {
    std::vector<Case> all;
    for (const Job& job : jobs()) {
#ifdef HEDDLE_SANITIZED
        if (job.is_slow) {
            continue;
        }
#endif
        all.insert(all.end(), {{job, false, Fault::one_allocation}, {job, false, Fault::every_later_allocation}});
        for (const Fault fault : {Fault::one_allocation, Fault::every_later_allocation, Fault::one_driver_call}) {
            if (may_need_real_gpu || !job.needs_real_kernels) {
                all.emplace_back(job, true, fault);
            }
        }
    }
    return all;
}

std::string name_of(const ::testing::TestParamInfo<Case>& test) {
    const auto& [job, is_on_gpu, fault] = test.param;
    constexpr std::array faults{"_one_allocation", "_every_later_allocation", "_one_driver_call"};
    return job.name + std::string(is_on_gpu ? "_gpu" : "_cpu") + faults.at(static_cast<std::size_t>(fault));
}

INSTANTIATE_TEST_SUITE_P(, Sweep, ::testing::ValuesIn(cases(true)), name_of);
INSTANTIATE_TEST_SUITE_P(, ColdSweep, ::testing::ValuesIn(cases(false)), name_of);

}  // namespace
}  // namespace heddle::testing
