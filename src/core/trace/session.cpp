#include "core/trace/session.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/notice.hpp"
#include "core/orphaned_lock.hpp"
#include "core/process.hpp"
#include "core/saving.hpp"
#include "core/trace/chrome.hpp"

namespace heddle::core::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_records = std::size_t{1} << 20;

/// A forked child starts with none, so it leaves its parent's file alone.
struct Traces {
    std::mutex mutex;
    std::vector<Session*> running;
    std::atomic<bool> has_any = false;
    std::vector<std::function<void()>> settlers;

    std::mutex environment_mutex;
    std::atomic<Session*> of_environment = nullptr;
    fs::path its_file;
};

PerProcess<Traces> traces;
std::atomic<bool> has_read_environment = false;

/// Needs the lock.
void update_flags(Traces& all) {
    all.has_any = !all.running.empty();
    may_be_on = all.has_any || !has_read_environment;
}

void write_at_exit() {
    if (is_orphaned(traces.get().mutex)) {
        return;
    }
    try {
        if (Session* session = traces.get().of_environment.exchange(nullptr)) {
            std::unique_ptr<Session>(session)->write(traces.get().its_file);
        }
    } catch (const std::exception& error) {
        notice(error.what());
    }
}

void settle() {
    Traces& all = traces.get();
    if (is_orphaned(all.mutex)) {
        return;
    }
    std::unique_lock lock(all.mutex);
    const auto settlers = all.settlers;
    lock.unlock();
    for (const auto& settler : settlers) {
        settler();
    }
}

void read_environment() {
    Traces& all = traces.get();
    const std::scoped_lock once(all.environment_mutex);
    if (const std::string file = has_read_environment ? "" : environment("HEDDLE_TRACE"); !file.empty()) {
        all.its_file = absolute_path(file);
        try {
            writable_target(all.its_file);
        } catch (const std::system_error& error) {
            fail(HEDDLE_ERROR_ARGUMENT, "HEDDLE_TRACE must name a file that can be written, but is \"{}\": {}.", file,
                 error.code().message());
        }
        all.of_environment = new Session;
        static_cast<void>(std::atexit(write_at_exit));
    }
    has_read_environment = true;
    const std::scoped_lock lock(all.mutex);
    update_flags(all);
}

}  // namespace

std::atomic<bool> may_be_on = true;

bool is_really_on() {
    if (!has_read_environment) {
        read_environment();
    }
    return traces.get().has_any;
}

void add(const Record& record) noexcept {
    Traces& all = traces.get();
    const std::scoped_lock lock(all.mutex);
    for (Session* session : all.running) {
        if (record.queued_ns < session->start_ns_) {
            continue;
        }
        try {
            if (session->records_.size() < most_records) {
                session->records_.push_back(record);
                continue;
            }
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it counts as dropped.
        }
        ++session->dropped_;
    }
}

void before_reading(std::function<void()> settle) {
    // Exit handlers run in reverse, so this one comes before any that the back end's driver has set.
    if (is_on() && traces.get().of_environment != nullptr) {
        static_cast<void>(std::atexit(trace::settle));
    }
    Traces& all = traces.get();
    const std::scoped_lock lock(all.mutex);
    all.settlers.push_back(std::move(settle));
}

Session::Session() {
    Traces& all = traces.get();
    const std::scoped_lock lock(all.mutex);
    all.running.push_back(this);
    update_flags(all);
}

Session::~Session() {
    leave();
}

void Session::leave() {
    Traces& all = traces.get();
    const std::scoped_lock lock(all.mutex);
    std::erase(all.running, this);
    update_flags(all);
}

const std::deque<Record>& Session::records() {
    std::call_once(stopped_, [&] {
        settle();
        leave();
        std::ranges::stable_sort(records_, {}, &Record::start_ns);
        for (Record& record : records_) {
            record.start_ns -= start_ns_;
            if (record.track.name == nullptr) {
                record.track.name = keep(fmt::format("{} queue {}", record.device, record.track.id));
            }
        }
    });
    return records_;
}

std::uint64_t Session::dropped() {
    records();
    return dropped_;
}

void Session::write(const fs::path& path) {
    save_file("trace", path, to_chrome_json(records(), dropped()));
    if (dropped() != 0) {
        notice(fmt::format("The trace {} has its first {} records, and lacks {} more.", path.string(), most_records,
                           dropped()));
    }
}

}  // namespace heddle::core::trace
