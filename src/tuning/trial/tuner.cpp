#include "tuning/trial/tuner.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <optional>

#include "core/notice.hpp"
#include "core/thread_pool.hpp"
#include "tuning/trial/race.hpp"
#include "tuning/trial/search.hpp"

namespace heddle::tuning {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double default_budget_seconds = 60;
/// More rounds of long runs would tell little more.
constexpr std::chrono::seconds longest_final{2};

/// Candidates are known here by their place among those that are permitted.
class Attempts {
public:
    Attempts(Contest& contest, std::span<const std::size_t> permitted)
        : contest_(contest), permitted_(permitted), failures_(permitted.size()) {}

    /// False if the candidate is dropped. Threads may attempt different ones at once.
    template <class Step>
    bool attempt(std::size_t place, const Step& step) {
        try {
            if (!failures_[place]) {
                step(permitted_[place]);
            }
        } catch (const core::Error& error) {
            if (!is_the_candidates_fault(error)) {
                throw;
            }
            failures_[place] = error;
        }
        return !failures_[place];
    }

    bool prepare(std::size_t place) {
        return attempt(place, [&](std::size_t index) { contest_.prepare(index); });
    }

    void conclude(std::optional<std::size_t> winner, const std::map<std::size_t, std::vector<double>>& samples,
                  Choice& choice) const {
        for (std::size_t place = 0; place < permitted_.size(); ++place) {
            Trial trial{.index = permitted_[place]};
            if (const std::optional<core::Error>& failure = failures_[place]) {
                trial.dropped = failure->what();
            } else if (const auto times = samples.find(place); times != samples.end()) {
                trial.milliseconds = median(times->second);
                trial.samples = static_cast<std::uint32_t>(times->second.size());
            } else {
                continue;
            }
            trial.candidate = contest_.candidates[trial.index];
            trial.values = contest_.values_of(trial.index);
            choice.trials.push_back(std::move(trial));
        }
        if (!winner) {
            const core::Error& first = *failures_.front();  // NOLINT(bugprone-unchecked-optional-access)
            throw core::Error(first.status(),
                              fmt::format("No candidate for {} can be used, of {} tried. The first is {}. {}",
                                          contest_.point.key.name, choice.trials.size(),
                                          describe(choice.trials.front().candidate.identity), first.what()),
                              first.log());
        }
        std::ranges::sort(choice.trials, {}, &Trial::index);
        choice.index = permitted_[*winner];
    }

private:
    Contest& contest_;
    std::span<const std::size_t> permitted_;
    std::vector<std::optional<core::Error>> failures_;
};

class Tuner {
public:
    Tuner(Contest& contest, std::span<const std::size_t> permitted, const Effort& effort, core::Progress& progress)
        : contest_(contest),
          progress_(progress),
          attempts_(contest, permitted),
          positions_(positions_of(contest, permitted)),
          search_(positions_, permitted.size(), effort.is_exhaustive),
          budget_seconds_(effort.budget_seconds > 0 ? effort.budget_seconds
                          : effort.is_exhaustive    ? std::numeric_limits<double>::infinity()
                                                    : default_budget_seconds) {}

    void run(Choice& choice) {
        progress_.begin(stage_.c_str());
        while (true) {
            std::map<std::size_t, double> times;
            for (const auto& [place, samples] : race_.samples()) {
                times[place] = median(samples);
            }
            const std::vector<std::size_t> batch = search_.propose(times);
            if (batch.empty()) {
                break;
            }
            if (!try_batch(batch)) {
                core::notice(fmt::format("Tuning {} used up its {} s after {} of {} candidates.",
                                         contest_.point.key.name, budget_seconds_, tried_, contest_.candidates.size()));
                break;
            }
        }
        const Clock::time_point end = Clock::now() + longest_final;
        const std::optional<std::size_t> winner = race_.finish([&] { return Clock::now() < end; });
        attempts_.conclude(winner, race_.samples(), choice);
        progress_.finish();
    }

private:
    static std::vector<std::vector<float>> positions_of(const Contest& contest,
                                                        std::span<const std::size_t> permitted) {
        std::vector<std::vector<float>> positions;
        for (const std::size_t index : permitted.first(contest.positions.empty() ? 0 : permitted.size())) {
            positions.push_back(contest.positions[index]);
        }
        return positions;
    }

    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    bool is_late() const { return seconds() > budget_seconds_; }

    void report() {
        const double by_count = static_cast<double>(tried_) / static_cast<double>(search_.limit() + 1);
        progress_.report(std::min(0.99, std::max(by_count, seconds() / budget_seconds_)));
    }

    /// False if the budget cut it short. Nothing is timed while others compile, since they would share the processor.
    bool try_batch(const std::vector<std::size_t>& batch) {
        std::vector<std::uint8_t> is_prepared(batch.size());
        core::parallel_for(batch.size(), core::hardware_threads(), [&](std::uint64_t next, std::uint32_t worker) {
            if (!is_late()) {
                attempts_.prepare(batch[next]);
                is_prepared[next] = 1;
            }
            if (worker == 0) {
                report();
            }
        });
        std::vector<std::size_t> verified;
        std::size_t next = 0;
        const auto still_needs_one = [&] {
            return verified.empty() && race_.samples().empty() && tried_ < most_tried_in_vain;
        };
        for (; next < batch.size() && (!is_late() || still_needs_one()); ++next) {
            if ((is_prepared[next] != 0 || attempts_.prepare(batch[next])) &&
                attempts_.attempt(batch[next], [&](std::size_t index) { contest_.verify(index); })) {
                verified.push_back(batch[next]);
            }
            ++tried_;
            report();
        }
        race_.enter(verified);
        return next == batch.size();
    }

    std::optional<double> time(std::size_t place) {
        std::optional<double> milliseconds;
        attempts_.attempt(place, [&](std::size_t index) { milliseconds = contest_.time(index); });
        report();
        return milliseconds;
    }

    Contest& contest_;
    core::Progress& progress_;
    std::string stage_ = "tuning " + contest_.point.key.name;
    Attempts attempts_;
    std::vector<std::vector<float>> positions_;
    Search search_;
    Race race_{[this](std::size_t place) { return time(place); }};
    double budget_seconds_;
    Clock::time_point start_ = Clock::now();
    std::size_t tried_ = 0;
};

}  // namespace

bool is_the_candidates_fault(const core::Error& error) {
    switch (error.status()) {
        case HEDDLE_ERROR_CANCELLED:
        case HEDDLE_ERROR_PLAN:
        case HEDDLE_ERROR_NO_DATA:
        case HEDDLE_ERROR_INTERNAL: return false;
        default: return dynamic_cast<const FatalError*>(&error) == nullptr;
    }
}

void take_first_usable(Contest& contest, std::span<const std::size_t> permitted, Choice& choice) {
    Attempts attempts(contest, permitted);
    std::size_t place = 0;
    while (place < permitted.size() && !attempts.prepare(place)) {
        ++place;
    }
    attempts.conclude(place < permitted.size() ? std::optional(place) : std::nullopt, {}, choice);
    choice.origin = HEDDLE_CHOICE_UNTIMED;
}

void take_fastest(Contest& contest, std::span<const std::size_t> permitted, const Effort& effort,
                  core::Progress& progress, Choice& choice) {
    try {
        Tuner(contest, permitted, effort, progress).run(choice);
    } catch (...) {
        try {
            contest.restore();
        } catch (const core::Error&) {  // NOLINT(bugprone-empty-catch): the first failure is the cause.
        }
        throw;
    }
    contest.restore();
    choice.origin = HEDDLE_CHOICE_TIMED;
}

}  // namespace heddle::tuning
