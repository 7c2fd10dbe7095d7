#include "algorithms/kmeans/chunks/data.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "algorithms/kmeans/chunks/wire.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/os/aside.hpp"
#include "core/os/memory.hpp"
#include "core/thread_pool.hpp"
#include "tuning/placement.hpp"
#include "tuning/selector.hpp"

namespace heddle::algorithms::kmeans {

std::uint64_t memory_budget(const core::Queue& queue, std::uint64_t asked) {
    if (asked != 0) {
        return asked;
    }
    return is_cpu(queue) ? core::available_memory_bytes() / 4 : queue.device().info().memory_bytes / 4 * 3;
}

/// One reading of the source. A chunk is worked on while the next is read and copied.
class Data::Reading final : public Feed {
public:
    Reading(Data& data, const Pass& pass, const Visit& visit) : data_(data), pass_(pass), visit_(visit) {}

    void add(const Stack& chunk, std::uint64_t first) override {
        check(chunk, "kmeans");
        if (const std::string format = chunk.format(); format != data_.form_.format) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans expected a chunk of {}, but got one of {}.", data_.form_.format,
                       format);
        }
        if (first > pass_.cell_count || chunk.count() > pass_.cell_count - first) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans was told of {} cells, but got a chunk of {} from index {} on.",
                       pass_.cell_count, chunk.count(), first);
        }
        tuning::order_after_buffers("kmeans", data_.queue_, chunk.arrays());
        add_pieces(chunk, first);
        if (data_.source_.add_all && !chunk.is_on_host()) {
            data_.queue_.wait();
        }
    }

    const std::string& encoded_pass() override {
        if (!remote_) {
            encoded_ = encode(pass_);
            remote_ = Answer{core::digest(encoded_), Summary::empty_for(pass_)};
        }
        return encoded_;
    }

    void add_summary(std::string_view encoded) override {
        encoded_pass();
        remote_->merge(decode_answer(encoded));  // NOLINT(bugprone-unchecked-optional-access): it was just made.
    }

    std::optional<Summary> finish() {
        wait_for_work();
        if (!remote_ || remote_->summary.coverage.cells == 0) {
            remote_.reset();
        } else {
            stop_keeping();
            coverage_ += remote_->summary.coverage;
        }
        if (data_.source_.add_all && coverage_ != Coverage::of(0, pass_.cell_count)) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "kmeans needs each of its {} cells once in every pass, but got {}{}. Add every chunk, with the "
                       "index of its first cell.",
                       pass_.cell_count, coverage_.cells, coverage_.cells == pass_.cell_count ? ", some twice" : "");
        }
        data_.has_all_ = data_.may_keep_;
        return remote_ ? std::optional(std::move(remote_->summary)) : std::nullopt;
    }

private:
    void add_pieces(const Stack& stack, std::uint64_t first) {
        const bool may_borrow = !data_.source_.add_all;
        const bool borrows = Loader::can_borrow(data_.queue_, data_.form_, stack) && may_borrow;
        if (!borrows && pass_.cell_count > data_.budget_ / bytes_per_cell(data_.form_)) {
            stop_keeping();
        }
        const std::uint64_t step = borrows ? most_cells_in_chunk : cells_per_copy();
        // A queue of its own lets a copy run beside the kernels of the chunk before.
        const bool copies_beside =
            !is_cpu(data_.queue_) && !data_.may_keep_ && stack.is_on_host() && (!may_borrow || stack.count() > step);
        if (copies_beside && data_.copier_ == nullptr) {
            data_.copier_ = data_.queue_.device().create_queue(0);
        }
        const Loader loader(copies_beside ? *data_.copier_ : data_.queue_, data_.form_, stack, may_borrow);
        for (std::uint64_t done = 0; done < stack.count(); done += step) {
            data_.progress_.repeat();
            Chunk chunk = load(loader, done, static_cast<std::uint32_t>(std::min(step, stack.count() - done)));
            if (copies_beside) {
                data_.queue_.after(*data_.copier_->record());
            }
            chunk.first += first;
            coverage_ += Coverage::of(chunk.first, chunk.count);
            work_on(std::move(chunk));
        }
    }

    /// Three are alive at once: one is read, one waits, and one is worked on.
    std::uint64_t cells_per_copy() const {
        const std::uint64_t enough_bytes = std::uint64_t{is_cpu(data_.queue_) ? 32U : 256U} << 20;
        const std::uint64_t cells = std::min(enough_bytes, data_.budget_ / 3) / bytes_per_cell(data_.form_);
        return std::clamp<std::uint64_t>(cells / 16 * 16, 16, most_cells_in_chunk);
    }

    Chunk load(const Loader& loader, std::uint64_t first, std::uint32_t count) {
        try {
            return loader.load(first, count);
        } catch (const core::Error& error) {
            if (error.status() != HEDDLE_ERROR_OUT_OF_MEMORY || data_.kept_.empty()) {
                throw;
            }
        }
        stop_keeping();
        return loader.load(first, count);
    }

    void stop_keeping() {
        if (std::exchange(data_.may_keep_, false)) {
            wait_for_work();
            data_.kept_.clear();
        }
    }

    void work_on(Chunk chunk) {
        wait_for_work();
        if (!data_.example_ && tuning::deciding_selector() != nullptr) {
            data_.example_ = chunk;
        }
        Chunk& held = data_.may_keep_ ? data_.kept_.emplace_back(std::move(chunk)) : (passing_ = std::move(chunk));
        if (!is_cpu(data_.queue_)) {
            visit_(held, data_.progress_);
            queued_ = data_.may_keep_ ? nullptr : data_.queue_.record();
        } else if (!data_.source_.add_all) {
            visit_(held, data_.progress_);
        } else {
            running_ = core::run_aside([this, &held] {
                const core::StandardFloatMode float_mode;
                const core::Team::Scope scope(data_.queue_.team());
                visit_(held, data_.progress_);
            });
        }
    }

    void wait_for_work() {
        if (running_.valid()) {
            running_.get();
        }
        if (queued_ != nullptr) {
            std::exchange(queued_, nullptr)->wait();
        }
    }

    Data& data_;
    const Pass& pass_;
    const Visit& visit_;
    Coverage coverage_;
    std::string encoded_;
    std::optional<Answer> remote_;
    Chunk passing_;
    std::shared_ptr<core::Event> queued_;
    std::future<void> running_;  // The last, so that it is waited for before its chunk goes.
};

Data::Data(core::Queue& queue, const Source& source, Form form, std::uint64_t budget, core::Progress& progress,
           bool is_read_once)
    : queue_(queue),
      source_(source),
      form_(std::move(form)),
      budget_(budget),
      progress_(progress),
      may_keep_(!is_read_once) {}

std::optional<Summary> Data::visit_all(const Pass& pass, const Visit& visit) {
    if (has_all_) {
        for (Chunk& chunk : kept_) {
            progress_.repeat();
            visit(chunk, progress_);
        }
        return std::nullopt;
    }
    Reading reading(*this, pass, visit);
    if (source_.add_all) {
        source_.add_all(reading);
    } else {
        reading.add(source_.stack, source_.first);
    }
    return reading.finish();
}

Summary Data::ask(Worker& worker, const Pass& pass) {
    worker.begin(pass, has_all_);
    const auto remote = visit_all(pass, [&](Chunk& chunk, core::Progress& progress) { worker.add(chunk, progress); });
    Summary summary = worker.finish();
    if (remote) {
        summary.merge(*remote);
    }
    return summary;
}

std::vector<double> Data::ask_means(Worker& worker, const Pass& pass) {
    if (!has_all_) {
        Summary summary = ask(worker, pass);
        return means_in(pass, summary);
    }
    worker.begin(pass, true);
    visit_all(pass, [&](Chunk& chunk, core::Progress& progress) { worker.add(chunk, progress); });
    return worker.finish_as_means(pass);
}

void Data::label(RowsWorker& worker, const Pass& pass, const core::Array& labels) {
    worker.begin(pass, has_all_);
    visit_all(pass, [&](const Chunk& chunk, core::Progress& progress) {
        const std::uint64_t offset = chunk.first * labels.element.size;
        if (labels.buffer != nullptr) {
            worker.label(chunk, Resident::output(queue_, labels).after(offset), labels.element.type, progress);
            return;
        }
        const core::Array part{.host = labels.host + offset, .element = labels.element, .count = chunk.count};
        const Resident room = Resident::output(queue_, part);
        worker.label(chunk, room, labels.element.type, progress);
        room.finish_output(queue_, part);
    });
    queue_.wait();
}

const Chunk* Data::example() const {
    return example_ ? &*example_ : nullptr;
}

}  // namespace heddle::algorithms::kmeans
