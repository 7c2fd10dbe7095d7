#include "tuning/choice.hpp"

#include <bit>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>

#include "core/element.hpp"
#include "core/process.hpp"
#include "tuning/selector.hpp"

namespace heddle::tuning {
namespace {

class BuiltInContest final : public Contest {
public:
    explicit BuiltInContest(const Task& task) : task_(task) {}

    void verify(std::size_t index) override {
        task_.trial(index);
        const std::string result = task_.result ? task_.result() : "";
        if (!first_) {
            first_ = result;
        } else if (result != *first_) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "Its result differs from the first candidate's.");
        }
    }

    /// One brief run would show the clock's grain, and the threads that the candidate before left asleep.
    double time(std::size_t index) override {
        using Clock = std::chrono::steady_clock;
        constexpr std::chrono::microseconds shortest_sample{200};
        const Clock::time_point start = Clock::now();
        std::chrono::duration<double, std::milli> spent{};
        int runs = 0;
        for (; spent < shortest_sample; ++runs) {
            task_.trial(index);
            spent = Clock::now() - start;
        }
        return spent.count() / runs;
    }

private:
    const Task& task_;
    std::optional<std::string> first_;
};

std::string format_of(const Types& types) {
    std::string format;
    for (const heddle_type type : types) {
        if (type != 0) {
            format += format.empty() ? "" : ", ";
            format += core::type_name(type);
        }
    }
    return format;
}

/// A choice point in plain numbers.
struct Point {
    std::uintptr_t name;
    std::uint32_t size_class;
    std::uintptr_t device;
    std::uint32_t units;
    Types inputs;
    Types outputs;

    auto operator<=>(const Point&) const = default;
};

/// The answers of the selector that gave the latest.
class Answers {
public:
    std::optional<std::size_t> find(const std::shared_ptr<Selector>& selector, const Point& point) {
        const std::scoped_lock lock(mutex_);
        const auto found = by_point_.find(point);
        return are_from(selector) && found != by_point_.end() ? std::optional(found->second) : std::nullopt;
    }

    void add(const std::shared_ptr<Selector>& selector, const Point& point, std::size_t answer) {
        const std::scoped_lock lock(mutex_);
        if (!are_from(selector)) {
            by_point_.clear();
            selector_ = selector;
        }
        by_point_.emplace(point, answer);
    }

private:
    bool are_from(const std::shared_ptr<Selector>& selector) const {
        return !selector_.owner_before(selector) && !selector.owner_before(selector_);
    }

    std::mutex mutex_;
    /// Keeps no selector alive, and yet cannot be taken for a later one at the same address.
    std::weak_ptr<Selector> selector_;
    std::map<Point, std::size_t> by_point_;
};

core::PerProcess<Answers> answers;

}  // namespace

std::size_t choose_way(Selector& selector, const Task& task, const std::string& kind, std::uint32_t units,
                       std::span<const Way> ways) {
    BuiltInContest contest(task);
    const Formats formats{format_of(task.inputs), format_of(task.outputs)};
    contest.point.key = {task.name, kind, units, formats, size_class_of(task.problem_size)};
    contest.can_be_timed = static_cast<bool>(task.trial);
    for (const Way& way : ways) {
        contest.candidates.push_back({{way.implementation, way.tactic, formats}, way.workspace_bytes});
    }
    return selector.choose(contest)->index;
}

std::size_t recall_or(const std::shared_ptr<Selector>& selector, const Task& task, const core::Device* device,
                      std::uint32_t units, const std::function<std::size_t()>& choose) {
    const Point point{.name = std::bit_cast<std::uintptr_t>(task.name),
                      .size_class = size_class_of(task.problem_size),
                      .device = std::bit_cast<std::uintptr_t>(device),
                      .units = units,
                      .inputs = task.inputs,
                      .outputs = task.outputs};
    if (const std::optional<std::size_t> known = answers.get().find(selector, point)) {
        return *known;
    }
    const std::size_t answer = choose();
    answers.get().add(selector, point, answer);
    return answer;
}

}  // namespace heddle::tuning
