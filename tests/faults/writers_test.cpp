// A limit on the size of files stops a writer at a chosen byte: by a signal, as a kill would, or by an error, as a full
// disk does.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "core/files.hpp"
#include "runtime/support.hpp"

namespace heddle::testing {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

class Writer : public ::testing::Test {
protected:
    Writer() { fs::create_directory(folder); }
    ~Writer() override { fs::remove_all(folder); }

    Files files() const {
        Files all;
        for (const fs::path& file : core::entries_named(folder, "")) {
            all[file.filename()] = core::read_file(file).value();
        }
        return all;
    }

    /// The status of a child that writes with that much room. It exits with the call's status.
    static int status_with_room(rlim_t bytes, bool is_killed, const std::function<void()>& write) {
        const pid_t child = fork();
        if (child == 0) {
            const rlimit room{bytes, bytes};
            const rlimit no_core{0, 0};
            setrlimit(RLIMIT_FSIZE, &room);
            setrlimit(RLIMIT_CORE, &no_core);
            std::signal(SIGXFSZ, is_killed ? SIG_DFL : SIG_IGN);
            try {
                write();
            } catch (const Error& error) {
                _exit(error.status());
            }
            _exit(HEDDLE_OK);
        }
        int status = 0;
        waitpid(child, &status, 0);
        return status;
    }

    void expect_earlier_files_to_stay_whole(heddle_status on_full_disk, const std::function<void()>& write) const {
        const Files before = files();
        ASSERT_FALSE(before.empty());
        for (const rlim_t bytes : {0, 1, 100}) {
            EXPECT_TRUE(::testing::ExitedWithCode(on_full_disk)(status_with_room(bytes, false, write))) << bytes;
            EXPECT_EQ(files(), before);
        }
        for (const rlim_t bytes : {0, 1, 100}) {
            EXPECT_TRUE(::testing::KilledBySignal(SIGXFSZ)(status_with_room(bytes, true, write))) << bytes;
            EXPECT_THAT(files(), ::testing::IsSupersetOf(before));
        }
        write();
    }

    const fs::path folder = ::testing::TempDir() + "heddle-writers-" + std::to_string(getpid());
};

TEST_F(Writer, OfAPlan) {
    const auto record = [&](const char* name) {
        choose({.name = name}, {{"only"}}, {},
               Selector::create({.plan = folder / "plan.json", .plan_mode = PlanMode::record}));
    };
    record("first");
    expect_earlier_files_to_stay_whole(HEDDLE_ERROR_PLAN, [&] { record("second"); });
    EXPECT_THAT(read_plan(folder / "plan.json"), ::testing::ContainsRegex("first(.|\n)*second"));
}

TEST_F(Writer, OfAModel) {
    const auto fit = [](std::uint32_t k) { return kmeans(std::vector{1.0, 2.0}, {.k = k}, Device::cpu()); };
    fit(1).save(folder / "model.json");
    expect_earlier_files_to_stay_whole(HEDDLE_ERROR_FILE, [&] { fit(2).save(folder / "model.json"); });
    EXPECT_EQ(files().at("model.json"), fit(2).to_json());
}

TEST_F(Writer, OfATrace) {
    Trace::start().write(folder / "trace.json");
    expect_earlier_files_to_stay_whole(HEDDLE_ERROR_FILE, [&] {
        const Trace trace = Trace::start();
        Buffer<int>(Device::cpu(), 1).fill(1);
        trace.write(folder / "trace.json");
    });
    EXPECT_THAT(files().at("trace.json"), ::testing::HasSubstr("fill"));
}

TEST_F(Writer, OfTheCache) {
    in_forked_child([&] {
        setenv("HEDDLE_CACHE_DIR", folder.c_str(), 1);
        const auto is_cached = [](const char* source) { return Device::cpu().compile(source).from_cache(); };
        EXPECT_FALSE(is_cached("__global__ void first() {}"));
        expect_earlier_files_to_stay_whole(HEDDLE_OK, [&] { EXPECT_FALSE(is_cached("__global__ void second() {}")); });
        EXPECT_TRUE(is_cached("__global__ void first() {}"));
        EXPECT_TRUE(is_cached("__global__ void second() {}"));
    });
}

}  // namespace
}  // namespace heddle::testing
