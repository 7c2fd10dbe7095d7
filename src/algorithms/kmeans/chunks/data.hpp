// All the cells of a fit, wherever they lie.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "algorithms/kmeans/chunks/worker.hpp"

namespace heddle::algorithms::kmeans {

/// Takes the cells of one pass, as heddle_feed does.
class Feed {
public:
    virtual ~Feed() = default;

    virtual void add(const Stack& chunk, std::uint64_t first) = 0;
    virtual const std::string& encoded_pass() = 0;
    virtual void add_summary(std::string_view encoded) = 0;
};

/// Where a fit's cells come from.
struct Source {
    /// All the cells, or if there is `add_all`, only their format.
    const Stack& stack;
    std::uint64_t cell_count;
    std::function<void(Feed&)> add_all{};
    std::uint64_t first = 0;  ///< Of the stack, where it is a part of the data.
};

/// The most that copies of cells may take on a queue's device. `asked` is 0 for the default.
std::uint64_t memory_budget(const core::Queue& queue, std::uint64_t asked);

/// Keeps the chunks on the device if they fit, and otherwise reads them anew for each pass.
class Data {
public:
    /// `budget` is from memory_budget(). It keeps nothing if `is_read_once`.
    Data(core::Queue& queue, const Source& source, Form form, std::uint64_t budget, core::Progress& progress,
         bool is_read_once = false);

    core::Queue& queue() const { return queue_; }
    /// With the fields that all passes over it share.
    Pass new_pass(Question question) const { return {question, form_, source_.cell_count}; }

    Summary ask(Worker& worker, const Pass& pass);
    /// What means_in() would give.
    std::vector<double> ask_means(Worker& worker, const Pass& pass);
    /// The source is a whole stack.
    void label(RowsWorker& worker, const Pass& pass, const core::Array& labels);

    /// Some cells to time candidates on. Null before the first pass, and if all lie in other processes.
    const Chunk* example() const;

private:
    class Reading;
    using Visit = std::function<void(Chunk&, core::Progress&)>;

    /// Gives what other processes found, if they had a part.
    std::optional<Summary> visit_all(const Pass& pass, const Visit& visit);

    core::Queue& queue_;
    const Source& source_;
    Form form_;
    std::uint64_t budget_;
    core::Progress& progress_;
    bool may_keep_;
    bool has_all_ = false;
    std::vector<Chunk> kept_;
    std::optional<Chunk> example_;
    std::shared_ptr<core::Queue> copier_;
};

}  // namespace heddle::algorithms::kmeans
