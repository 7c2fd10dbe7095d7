// user.exe ACTION [ARGUMENT] uses the library in one way and prints what came of it, for test_library.py to judge.
#include <windows.h>

#include <atomic>
#include <bit>
#include <heddle/heddle.hpp>
#include <iostream>
#include <map>
#include <thread>

namespace {

using namespace heddle;
using Path = std::filesystem::path;
using std::cout;

const std::vector<float> ones(1 << 20, 1);

void show_setup(const Path& /*unused*/) {
    cout << diagnose();
}

void show_load(const Path& device) {
    const Monitor monitor(Device::open(device.string()));
    const heddle_load load = monitor.sample();
    cout << load.source << '\n' << load.memory_used_bytes << '\n' << load.memory_bytes << '\n' << load.problem;
}

void show_cpu(const Path& /*unused*/) {
    const Device cpu = Device::cpu();
    cout << cpu.name() << '\n' << cpu.info().units << '\n' << cpu.info().memory_bytes;
}

void compile_for_cpu(const Path& /*unused*/) {
    Device::cpu().compile("__global__ void nothing() {}");
}

void compile_file(const Path& file) {
    const Module module = compile_file_for("sm_90", file);
    cout << (module.from_cache() ? "cached" : "compiled") << '\n';
    for (const Kernel& kernel : module.kernels()) {
        for (const heddle_parameter_info& parameter : kernel.parameters()) {
            cout << heddle_type_name(parameter.type) << 'x' << parameter.lanes << '\n';
        }
    }
}

void launch(const Path& file) {
    const Module module = Device::gpu().compile_file(file);
    std::vector<float> y(ones.size(), 1);
    module.kernel("saxpy").launch(Grid::cover(y.size()), 2, ones, y, y.size());
    // In the mode of a thread that .NET starts, no digit of a 64-bit argument may be lost.
    const std::uint16_t rounds_to_53_bits = 0x27F;
    asm volatile("fldcw %0" : : "m"(rounds_to_53_bits));
    std::vector<double> echoed(5);
    module.kernel("echo").launch(Grid(1, 1), 0.5, -1, 4294967295U, INT64_MAX, true, echoed);
    cout << y.front() << ' ' << y.back() << ' ' << echoed[3];
}

/// The stand-in has none of their kernels, so each gets as far as loading them.
void try_built_ins_on_gpu(const Path& /*unused*/) {
    const auto attempt = [](const auto& call) {
        try {
            call();
        } catch (const Error& error) {
            cout << error.status() << ' ' << error.what() << '\n';
        }
    };
    attempt([] { dot(ones, ones, Device::gpu()); });
    attempt([] { kmeans(ones, {.k = 2}, Device::gpu()); });
}

void exit_with_work_queued(const Path& file) {
    Device::gpu().compile_file(file).kernel("saxpy").launch(Grid(1, 1), 2, nullptr, nullptr, 0);
    ExitProcess(0);
}

void exit_with_busy_threads(const Path& /*unused*/) {
    static std::atomic<int> dots = 0;
    std::thread([] {
        for (;; ++dots) {
            dot(ones, ones, Device::cpu());
        }
    }).detach();
    while (dots < 20) {
        Sleep(1);
    }
    ExitProcess(0);
}

/// On Windows' own threads, as .NET's are.
void fail_on_many_threads(const Path& /*unused*/) {
    static std::atomic<int> right = 0;
    const auto fail = [](void* /*unused*/) -> DWORD {
        const std::string name = "device" + std::to_string(GetCurrentThreadId());
        const bool starts_clean = *heddle_last_error() == '\0';
        heddle_device* device = nullptr;
        heddle_device_open(name.c_str(), &device);
        right += starts_clean && std::string_view(heddle_last_error()).find(name) != std::string_view::npos;
        return 0;
    };
    for (int round = 0; round < 10; ++round) {
        std::array<HANDLE, 8> threads{};
        std::ranges::generate(threads, [&] { return CreateThread(nullptr, 0, fail, nullptr, 0, nullptr); });
        WaitForMultipleObjects(static_cast<DWORD>(threads.size()), threads.data(), TRUE, INFINITE);
        std::ranges::for_each(threads, CloseHandle);
    }
    cout << right;
}

/// Adds four choices of its own to the plan, one write at a time.
void record(const Path& plan) {
    use_selector(Selector::plan_writer(plan));
    const int first = std::stoi(std::getenv("FIRST_SIZE_CLASS"));
    for (int size_class = first; size_class < first + 4; ++size_class) {
        const std::span<const float> cells(ones.data(), std::size_t{1} << size_class);
        dot(cells, cells, Device::cpu());
    }
}

void show_plan(const Path& plan) {
    cout << read_plan(plan);
}

KAFFINITY affinity() {
    GROUP_AFFINITY group{};
    GetThreadGroupAffinity(GetCurrentThread(), &group);
    return group.Mask;
}

void pin(const Path& /*unused*/) {
    const Partition partition = std::move(Device::cpu().split({1}).front());
    KAFFINITY inside = 0;
    const KAFFINITY before = affinity();
    kmeans(ones, {.k = 1, .progress = [&](std::string_view, double) { inside = affinity(); }},
           partition.create_queue());
    cout << (inside == KAFFINITY{1} << partition.cpus()[0] % 64) << ' ' << (affinity() == before);
}

void run_scenario(const Path& /*unused*/) {
    const Scenarios scenarios(Device::cpu());
    const heddle_workload workload{.size = sizeof workload,
                                   .name = "a",
                                   .period_ms = 2,
                                   .run = [](void*, heddle_queue*, std::uint64_t) -> const char* { return nullptr; }};
    const Queue queue(detail::result_of<heddle_queue*>(heddle_scenarios_add_workload, scenarios.handle(), &workload));
    scenarios.add_mapped("all", {{0, {"a"}}});
    scenarios.prepare();
    scenarios.start();
    while (scenarios.latency("a").frames < 10) {
        Sleep(1);
    }
    scenarios.stop();
    cout << "stopped";
}

void allocate(const Path& /*unused*/) {
    const Queue queue = Device::cpu();
    heddle_buffer* buffer = nullptr;
    check(heddle_buffer_create(queue.handle(), HEDDLE_TYPE_UINT8, 0, 5, &buffer));
    cout << detail::result_of<heddle_buffer_info>(heddle_buffer_get_info, buffer).address % 256 << '\n';
    heddle_buffer_release(buffer);
    check(heddle_buffer_create(queue.handle(), HEDDLE_TYPE_UINT8, 0, std::uint64_t{1} << 50, &buffer));
}

/// As .NET sets a variable: the C library's copy does not change.
void set_cache_and_show_setup(const Path& folder) {
    SetEnvironmentVariableW(L"HEDDLE_CACHE_DIR", folder.c_str());
    cout << diagnose();
}

}  // namespace

int wmain(int count, wchar_t** arguments) try {
    const std::map<std::wstring, void (*)(const Path&)> actions{
        {L"setup", show_setup},
        {L"load", show_load},
        {L"cpu", show_cpu},
        {L"compile-for-cpu", compile_for_cpu},
        {L"compile", compile_file},
        {L"launch", launch},
        {L"built-ins-on-gpu", try_built_ins_on_gpu},
        {L"exit-with-work-queued", exit_with_work_queued},
        {L"exit-with-busy-threads", exit_with_busy_threads},
        {L"fail-on-many-threads", fail_on_many_threads},
        {L"record", record},
        {L"plan", show_plan},
        {L"pin", pin},
        {L"scenario", run_scenario},
        {L"allocate", allocate},
        {L"set-cache", set_cache_and_show_setup},
    };
    set_notice_handler([](std::string_view message) { cout << "notice: " << message << '\n'; });
    actions.at(arguments[1])(count > 2 ? arguments[2] : L"");
    return 0;
} catch (const Error& error) {
    cout << "error " << error.status() << ": " << error.what();
    return 0;
}
