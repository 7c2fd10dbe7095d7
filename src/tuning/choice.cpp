#include "tuning/choice.hpp"

#include <chrono>
#include <optional>

#include "tuning/selector.hpp"

namespace heddle::tuning {
namespace {

class BuiltInContest final : public Contest {
public:
    explicit BuiltInContest(const Task& task) : task_(task) {}

    void verify(std::size_t index) override {
        const std::string result = task_.trial(index);
        if (!first_) {
            first_ = result;
        } else if (result != *first_) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "Its result differs from the first candidate's.");
        }
    }

    double time(std::size_t index) override {
        const auto start = std::chrono::steady_clock::now();
        task_.trial(index);
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

private:
    const Task& task_;
    std::optional<std::string> first_;
};

}  // namespace

std::size_t choose_way(const Task& task, const core::Queue& queue, std::span<const Way> ways) {
    const std::shared_ptr<Selector> selector = deciding_selector();
    return selector == nullptr ? 0
                               : choose_way(*selector, task, queue.device().info().architecture, queue.units(), ways);
}

std::size_t choose_way(Selector& selector, const Task& task, const std::string& kind, std::uint32_t units,
                       std::span<const Way> ways) {
    BuiltInContest contest(task);
    const Formats formats = task.formats ? task.formats() : Formats{};
    contest.point.key = {task.name, kind, units, formats, size_class_of(task.problem_size)};
    contest.can_be_timed = static_cast<bool>(task.trial);
    for (const Way& way : ways) {
        contest.candidates.push_back({{way.implementation, way.tactic, formats}, way.workspace_bytes});
    }
    return selector.choose(contest)->index;
}

}  // namespace heddle::tuning
