// The built-ins' default beside their tuned choice. With a filter that starts with "candidates", every candidate.
#include <array>
#include <optional>
#include <span>

#include "builtins/random.hpp"
#include "support/bench.hpp"

namespace heddle::bench {
namespace {

constexpr std::array jobs{"dot", "sum", "optimal k-means", "Lloyd k-means"};

struct Work {
    std::string_view place;  ///< "CPU" or "GPU" with the data on that device, or "auto" with host arrays.
    std::string_view job;
    int power;

    std::string name(std::string_view kind) const { return fmt::format("{} {} {}, 2^{}", kind, place, job, power); }
};

std::array<int, 3> powers_for(std::string_view place, std::string_view job) {
    if (job == "dot" || job == "sum") {
        return {12, 18, place == "GPU" ? 27 : 25};
    }
    return {14, place == "GPU" ? 21 : 18, place == "GPU" ? 26 : 22};
}

/// A job on its own data.
class Call {
public:
    Call(const Work& work, std::span<const float> values) : job_(work.job) {
        const std::size_t count = std::size_t{1} << work.power;
        x_ = values.first(count);
        y_ = values.last(count);
        host_labels_.resize(job_.ends_with("k-means") ? count : 0);
        if (work.place != "auto") {
            const Queue queue = (work.place == "GPU" ? Device::gpu() : Device::cpu()).queue();
            resident_ = {Buffer<float>(queue, x_), Buffer<float>(queue, y_), Buffer<std::uint8_t>(queue, count)};
        }
    }

    void run() {
        if (resident_) {
            run_on(resident_->x, resident_->y, resident_->labels);
        } else {
            run_on(x_, y_, host_labels_);
        }
    }

    /// Of the last run.
    std::pair<std::vector<double>, std::vector<std::uint8_t>> result() const {
        return {numbers_, resident_ && !host_labels_.empty() ? resident_->labels.download() : host_labels_};
    }

private:
    struct Resident {
        Buffer<float> x;
        Buffer<float> y;
        Buffer<std::uint8_t> labels;
    };

    void run_on(const Array& x, const Array& y, const Array& labels) {
        if (job_ == "dot" || job_ == "sum") {
            numbers_ = {job_ == "dot" ? dot(x, y) : sum(x)};
            return;
        }
        const KMeansMethod method = job_.starts_with("Lloyd") ? KMeansMethod::lloyd : KMeansMethod::optimal;
        const KMeansResult zones = kmeans(x, {.k = 5, .method = method, .labels = labels});
        numbers_ = zones.centres;
        numbers_.insert(numbers_.end(), {zones.inertia, static_cast<double>(zones.iterations)});
    }

    std::string_view job_;
    std::span<const float> x_;
    std::span<const float> y_;
    std::vector<std::uint8_t> host_labels_;
    std::optional<Resident> resident_;
    std::vector<double> numbers_;
};

std::string name_of(const Candidate& candidate) {
    return candidate.implementation + (candidate.tactic.empty() ? "" : " [" + candidate.tactic + "]");
}

/// The call's median time under each selector. They must all give the result of the first.
std::vector<double> time_under(Suite& suite, const std::string& name, Call& call, std::span<const Selector> selectors) {
    // Long enough for the threads of the contender before to have gone to sleep, and for this one's to wake.
    constexpr double settling_seconds = 2e-3;
    constexpr double sample_seconds = 3e-3;
    use_selector(selectors.front());
    call.run();
    const auto expected = call.result();
    const double once = seconds_of([&] { call.run(); });
    std::vector<Contender> contenders;
    for (const Selector& selector : selectors) {
        use_selector(selector);
        call.run();
        suite.check(call.result() == expected, name);
        const auto settle = [&] {
            use_selector(selector);
            for (double spent = 0; once < 10 * sample_seconds && spent < settling_seconds;) {
                spent += seconds_of([&] { call.run(); });
            }
        };
        contenders.push_back({.timed = [&] { call.run(); }, .before = settle});
    }
    const auto seconds = median_seconds(contenders, {.samples = once < sample_seconds ? 15 : 7,
                                                     .calls = static_cast<int>(sample_seconds / once) + 1,
                                                     .warm_ups = 0});
    use_selector({});
    return seconds;
}

void compare_with_tuned(Suite& suite, const Work& work, Call& call) {
    // For `auto`, each device is tuned and then one is chosen.
    std::string device;
    std::string chosen;
    const auto note = [&](const Choice& choice) {
        const std::string name = name_of(choice.candidate);
        if (choice.point.name.starts_with("auto")) {
            device = name;
        } else {
            chosen += (chosen.empty() ? "" : ", ") + name;
        }
    };
    const std::array selectors{Selector(), Selector::create({.policy = Policy::fastest, .plan = "", .report = note})};
    const std::string name = work.name("default");
    const auto seconds = time_under(suite, name, call, selectors);
    Suite::report(name, seconds[0], "tuned", seconds[1], Target::time_ratio(1.1));
    Suite::print(fmt::format("    took {}", device.empty() ? chosen : fmt::format("{}, of {}", device, chosen)));
}

void compare_candidates(Suite& suite, const Work& work, Call& call) {
    std::vector<Candidate> candidates;
    const auto selector_of = [&](std::size_t index) {
        const auto select = [&candidates, index](const ChoicePoint&, std::span<const Candidate> offered) {
            if (candidates.empty()) {
                candidates.assign(offered.begin(), offered.end());
            }
            return std::vector{index};
        };
        return Selector::create({.plan = "", .select = select});
    };
    std::vector<Selector> selectors;
    selectors.push_back(selector_of(0));
    use_selector(selectors.front());
    call.run();
    while (selectors.size() < candidates.size()) {
        selectors.push_back(selector_of(selectors.size()));
    }
    const std::string name = work.name("candidates");
    const auto seconds = time_under(suite, name, call, selectors);
    Suite::print(name);
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        Suite::print(fmt::format("    {:<44} {:>10} {:6.2f}x the best, workspace {} bytes", name_of(candidates[index]),
                                 format_seconds(seconds[index]), seconds[index] / std::ranges::min(seconds),
                                 candidates[index].workspace_bytes));
    }
}

void rows(Suite& suite, bool lists_candidates) {
    std::vector<Work> works;
    for (const std::string_view place : {"CPU", "GPU", "auto"}) {
        for (const char* job : jobs) {
            for (const int power : powers_for(place, job)) {
                const Work work{place, job, power};
                if (lists_candidates ? place != "auto" && suite.wants(work.name("candidates"))
                                     : suite.wants(work.name("default"))) {
                    works.push_back(work);
                }
            }
        }
    }
    const auto is_on_gpu = [](const Work& work) { return work.place == "GPU"; };
    if (std::ranges::any_of(works, is_on_gpu) && !Suite::has_gpu()) {
        std::erase_if(works, is_on_gpu);
    }
    if (works.empty()) {
        return;
    }
    const std::vector<float> values =
        random_values(std::uint64_t{2} << std::ranges::max(works, {}, &Work::power).power, 1);
    for (const Work& work : works) {
        Call call(work, values);
        (lists_candidates ? compare_candidates : compare_with_tuned)(suite, work, call);
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    const bool lists_candidates = argc > 1 && std::string_view(argv[1]).starts_with("candidates");
    return heddle::bench::run(argc, argv, [&](auto& suite) { heddle::bench::rows(suite, lists_candidates); });
}
