#include "tuning/own_candidates.hpp"

#include <chrono>
#include <set>

#include "core/utf8.hpp"
#include "cpu/backend.hpp"
#include "tuning/trial/outputs.hpp"

namespace heddle::tuning {
namespace {

void check(const OwnCandidates& own) {
    const Key& key = own.point.key;
    if (key.name.empty() || own.candidates.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A choice point needs a name and a candidate, but has no {}.",
                   key.name.empty() ? "name" : "candidate");
    }
    std::string text = describe(key) + own.point.source;
    std::set<Identity> seen;
    for (const Candidate& candidate : own.candidates) {
        if (!seen.insert(candidate.identity).second) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} has the candidate {} twice. A plan could not tell them apart.",
                       key.name, describe(candidate.identity));
        }
        text += fmt::format(" {} {}", describe(candidate.identity), describe(candidate.identity.formats));
    }
    if (!core::is_utf8(text)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The text of a choice point and its candidates must be UTF-8, but is not.");
    }
    for (const core::Array& output : own.outputs) {
        if (output.read_only) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The outputs of {} are written, but one is read-only.", key.name);
        }
    }
    check_tolerance(own.tolerance);
}

class OwnContest final : public Contest {
public:
    explicit OwnContest(OwnCandidates own) : own_(std::move(own)) {
        point = own_.point;
        candidates = own_.candidates;
    }

    void verify(std::size_t index) override {
        time(index);
        outputs().compare();
    }

    double time(std::size_t index) override {
        outputs().restore();
        wait();
        const auto start = std::chrono::steady_clock::now();
        if (const char* reason = own_.run(index)) {
            const std::string message = *reason == '\0' ? "It failed, and gave no reason." : reason;
            wait();  // What it has queued would land on outputs that were put back.
            throw core::Error(HEDDLE_ERROR_UNSUPPORTED, message);
        }
        wait();
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

    void restore() override {
        if (outputs_) {
            outputs_->restore();
            wait();
        }
    }

private:
    /// They are copied only if there are trials.
    Outputs& outputs() {
        if (!own_.run) {
            throw FatalError(HEDDLE_ERROR_ARGUMENT,
                             fmt::format("The candidates of {} are to be timed, but there is no callback to run them.",
                                         point.key.name));
        }
        if (!outputs_) {
            wait();
            Outputs kept(own_.tolerance);
            for (std::size_t index = 0; index < own_.outputs.size(); ++index) {
                const core::Array& array = own_.outputs[index];
                kept.add(fmt::format("output {}", index + 1), array,
                         array.buffer != nullptr ? *array.buffer->queue : *own_.queue);
            }
            outputs_ = std::move(kept);
        }
        return *outputs_;
    }

    void wait() const {
        own_.queue->wait();
        for (const core::Array& array : own_.outputs) {
            if (array.buffer != nullptr && array.buffer->queue.get() != own_.queue) {
                array.buffer->queue->wait();
            }
        }
    }

    OwnCandidates own_;
    std::optional<Outputs> outputs_;
};

}  // namespace

std::shared_ptr<const Choice> choose_own(Selector& selector, OwnCandidates own) {
    own.queue = own.queue != nullptr ? own.queue : cpu::device().default_queue().get();
    Key& key = own.point.key;
    key.kind = key.kind.empty() ? own.queue->device().info().architecture : key.kind;
    key.units = key.units == 0 ? own.queue->units() : key.units;
    check(own);
    OwnContest contest(std::move(own));
    return selector.choose(contest);
}

}  // namespace heddle::tuning
