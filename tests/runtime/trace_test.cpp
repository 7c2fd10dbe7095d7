#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "support.hpp"

namespace heddle::testing {
namespace {

using ::testing::ElementsAre;
using Json = nlohmann::json;

std::vector<std::string> names_in(const Trace& trace, heddle_trace_kind kind) {
    std::vector<std::string> names;
    for (const heddle_trace_record& record : trace.records()) {
        if (record.kind == kind) {
            names.emplace_back(record.name);
        }
    }
    return names;
}

Json taken_from(const std::string& file) {
    Json json = Json::parse(std::ifstream(file));
    std::filesystem::remove(file);
    return json;
}

using Traces = OnEachDevice;
HEDDLE_ON_EACH_DEVICE(Traces);

TEST_P(Traces, ShowCompilesCopiesAndLaunches) {
    const Queue queue = device.split({1}).front().create_queue();
    const Trace trace = Trace::start();
    const Module module = device.compile(kernel_source(), {.name = "traced.cu"});
    const Buffer<float> x(queue, std::vector<float>(1000, 2));
    const Buffer<float> y(queue, 1000);
    y.fill(1);
    module.kernel("saxpy").launch(Grid({4, 2, 3}, {64, 2}).shared(100), 0, x, y, 1000);
    y.download();
    EXPECT_THAT(names_in(trace, HEDDLE_TRACE_COMPILE), ::testing::Contains("traced.cu"));
    EXPECT_THAT(names_in(trace, HEDDLE_TRACE_COPY), ElementsAre("upload", "fill", "download"));

    const auto records = trace.records();
    const heddle_trace_record& launch = records[records.size() - 2];
    EXPECT_STREQ(launch.name, "saxpy");
    EXPECT_EQ(launch.device, device.id());
    EXPECT_THAT(launch.grid, ElementsAre(4, 2, 3));
    EXPECT_THAT(launch.block, ElementsAre(64, 2, 1));
    EXPECT_EQ(launch.units, queue.units());
    EXPECT_EQ(launch.shared_bytes, 100);
    EXPECT_EQ(launch.registers != 0, device.is_gpu());
    EXPECT_TRUE(device.is_gpu() ? launch.occupancy == 1 : std::isnan(launch.occupancy));
    EXPECT_EQ(records.back().bytes, 4000);
    EXPECT_STREQ(records.back().track, launch.track);
}

TEST_P(Traces, HoldWhatWasQueuedWhileEachRan) {
    const Kernel set = kernels(device).kernel("set");
    const Buffer<int> cell(device, 1);
    const auto launch = [&](int times) {
        for (int time = 0; time < times; ++time) {
            set.launch(Grid(1, 1), cell, time);
        }
    };
    launch(3);
    const Trace outer = Trace::start();
    launch(200);
    const Trace inner = Trace::start();
    launch(5);
    inner.stop();
    launch(1);
    outer.stop();
    launch(7);
    EXPECT_EQ(names_in(inner, HEDDLE_TRACE_LAUNCH).size(), 5);
    EXPECT_EQ(names_in(outer, HEDDLE_TRACE_LAUNCH).size(), 206);
}

TEST_P(Traces, AreChromeJsonWithATrackForEachQueueAndNoOverlaps) {
    const Kernel set = kernels(device).kernel("set");
    const std::array queues{device.create_queue(), device.create_queue()};
    const Trace trace = Trace::start();
    {
        std::array<std::jthread, 4> threads;
        for (std::size_t index = 0; index < threads.size(); ++index) {
            threads[index] = std::jthread([&, index] {
                const Buffer<int> cell(queues[index % 2], 1);
                for (int time = 0; time < 100; ++time) {
                    set.launch(Grid(1, 1), cell, time);
                }
            });
        }
    }
    const std::string file = ::testing::TempDir() + "trace-" + std::to_string(getpid());
    trace.write(file);
    std::map<int, double> ends;
    std::set<std::string> tracks;
    int launches = 0;
    const Json json = taken_from(file);
    for (const Json& event : json["traceEvents"]) {
        if (event["name"] == "thread_name") {
            const std::string name = event["args"]["name"];
            tracks.insert(name.substr(0, name.find(" (")));
        } else if (event["name"] == "set") {
            ++launches;
            EXPECT_EQ(event["args"]["block"], Json({1, 1, 1}));
            EXPECT_GE(event["ts"].get<double>() + 1e-4, ends[event["tid"]]);
            ends[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
        }
    }
    tracks.erase("compiles");
    EXPECT_EQ(launches, 400);
    EXPECT_EQ(tracks.size(), 2);
    EXPECT_TRUE(fails(HEDDLE_ERROR_FILE, {"Cannot write", "No such"}, [&] { trace.write(file + "/none/t.json"); }));
}

TEST(TraceVariable, ThatCannotBeWrittenIsAnError) {
    in_new_process([] {
        setenv("HEDDLE_TRACE", "/no such folder/trace.json", 1);
        EXPECT_TRUE(is_refused({"HEDDLE_TRACE", "no such folder"}, [] { dot(std::vector{1.0}, std::vector{1.0}); }));
    });
}

TEST(TraceOfBuiltIns, NamesTheCandidate) {
    const Trace trace = Trace::start();
    dot(std::vector{1.0}, std::vector{1.0}, Device::cpu());
    const auto records = trace.records();
    ASSERT_EQ(records.size(), 1);
    EXPECT_STREQ(records[0].name, "dot");
    EXPECT_THAT(records[0].candidate, ::testing::StartsWith(Device::cpu().info().architecture));
}

}  // namespace
}  // namespace heddle::testing
