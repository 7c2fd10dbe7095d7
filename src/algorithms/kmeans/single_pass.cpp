#include "algorithms/kmeans/single_pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/bands/menu.hpp"
#include "algorithms/kmeans/chunks/wire.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/notice.hpp"

namespace heddle::algorithms::kmeans {

const char* label(Data& data, const Clusters& clusters, const core::Array& labels) {
    Pass pass = data.new_pass(Question::label);
    pass.centres = clusters.centres;
    pass.most_centres = clusters.count();
    pass.factors = clusters.factors;
    pass.least.assign(clusters.centres.begin(), clusters.centres.begin() + clusters.bands);
    pass.greatest = pass.least;
    for (std::size_t index = 0; index < clusters.centres.size(); ++index) {
        const std::size_t band = index % clusters.bands;
        pass.least[band] = std::min({pass.least[band], clusters.centres[index], clusters.minima[index]});
        pass.greatest[band] = std::max({pass.greatest[band], clusters.centres[index], clusters.maxima[index]});
    }
    const bands::Tactic& tactic = bands::default_tactic(data.queue(), pass);
    data.label(*rows_worker(data.queue(), tactic), pass, labels);
    return implementation_of(data.queue(), tactic);
}

void check_bands(const Clusters& clusters, const std::vector<std::string>& given) {
    const std::vector<std::string>& fitted = clusters.band_names;
    const std::string both = fmt::format("The model's bands are {}, but the input's are {}.", fmt::join(fitted, ", "),
                                         fmt::join(given, ", "));
    if (given.size() != fitted.size()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} It needs {}, not {}.", both, fitted.size(), given.size());
    }
    if (given != fitted && std::ranges::is_permutation(given, fitted)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} They are matched by their order, so give them in the model's.", both);
    }
    for (std::size_t band = 0; band < given.size(); ++band) {
        if (given[band] != fitted[band] && std::ranges::count(fitted, given[band]) != 0) {
            core::notice(both + " They are matched by their order, not by their names.");
            return;
        }
    }
}

tuning::Placement predict(core::Queue* queue, const Clusters& clusters, const Stack& stack, const core::Array& labels) {
    const core::StandardFloatMode float_mode;
    check(stack, "predict");
    if (stack.bands() != clusters.bands) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "predict needs the {} bands that the model was fitted to, but got {}.",
                   clusters.bands, stack.bands());
    }
    check_room_for_labels(labels, stack, clusters.count(), "predict");
    const Stack unweighted{stack.layers};
    const Source source{unweighted, stack.count()};
    const Form form = Form::rows_of(unweighted);
    const auto run = [&](core::Queue& chosen, bool /*is_trial*/) {
        core::Progress unheard(nullptr, nullptr);
        Data data(chosen, source, form, memory_budget(chosen, 0), unheard, true);
        return label(data, clusters, labels);
    };
    const auto result = [&] { return core::digest({reinterpret_cast<const char*>(labels.host), labels.bytes()}); };
    std::vector<const core::Array*> arrays = unweighted.arrays();
    arrays.push_back(&labels);
    return tuning::run_placed({"kmeans predict", stack.count(), {form.type}, {labels.element.type}}, queue, arrays,
                              bands::cost_of(form, clusters.count(), 1), {std::cref(run), std::cref(result)});
}

tuning::Placement run_pass(core::Queue* queue, std::string_view encoded_pass, const Stack& chunk, std::uint64_t first,
                           std::string& summary) {
    const core::StandardFloatMode float_mode;
    check(chunk, "kmeans");
    const Pass pass = decode_pass(encoded_pass);
    const Source source{.stack = chunk, .cell_count = pass.cell_count, .first = first};
    const auto run = [&](core::Queue& chosen, bool /*is_trial*/) {
        core::Progress unheard(nullptr, nullptr);
        Data data(chosen, source, pass.form, memory_budget(chosen, 0), unheard, true);
        Answer answer{core::digest(encoded_pass), data.ask(*worker_for(chosen, pass), pass)};
        answer.summary.coverage = Coverage::of(first, chunk.count());
        summary = encode(answer);
        return implementation_of(chosen, bands::default_tactic(chosen, pass));
    };
    const auto result = [&] { return summary; };
    return tuning::run_placed({"kmeans pass", chunk.count(), {pass.form.type}}, queue, chunk.arrays(),
                              bands::cost_of(pass.form, pass.centre_count(), 1), {std::cref(run), std::cref(result)});
}

}  // namespace heddle::algorithms::kmeans
