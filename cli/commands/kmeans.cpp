#include "commands/commands.hpp"
#include "preview/chart.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"
#include "tuning/selection.hpp"
#include "zoning/destinations.hpp"
#include "zoning/doubts.hpp"
#include "zoning/mapping.hpp"

namespace heddle::cli {
namespace {

void check_zone_counts(const KMeansArguments& arguments) {
    if (!arguments.k && !arguments.has_centres_file() && !arguments.model) {
        refuse("kmeans needs the number of zones, as in -k {}, or a range to choose from, as in -k 2..8.",
               arguments.inputs.size() > 1 && parse_as<std::uint32_t>(arguments.inputs.back()) ? arguments.inputs.back()
                                                                                               : "5");
    }
    if (arguments.compares_k() && arguments.has_centres_file()) {
        refuse("A file of centres suits one k, but -k is a range. Leave out one of them.");
    }
    if (arguments.chart && !arguments.compares_k()) {
        refuse("--chart compares numbers of zones, so it needs a range, as in -k 2..8.");
    }
}

void write_chart(Outputs& outputs, const KMeansArguments& arguments, const Fit& fit) {
    Series explained{.title = "Variance explained (%)"};
    Series index{.title = "Calinski-Harabasz index"};
    std::vector<std::size_t> counts;
    for (const KMeansResult& one : fit.compared) {
        counts.push_back(one.counts.size());
        explained.values.push_back(100 * one.explained);
        index.values.push_back(one.calinski_harabasz);
    }
    const Canvas picture = draw_chart(title_of(arguments), counts, fit.clusters.counts.size(), {explained, index});
    write_png(outputs, *arguments.chart, picture.pixels(), picture.width(), picture.height());
}

}  // namespace

void kmeans_command(const CommonArguments& common, const KMeansArguments& arguments) {
    check_zone_counts(arguments);
    use_plan(common, files_named(arguments));
    const Queue queue =
        common.device == "auto" && common.units == 0 ? Queue() : queue_of(Device::open(common.device), common);
    Source source(arguments);
    const KMeansOptions options = arguments.model ? KMeansOptions{} : checked_options(arguments, source);
    check_destinations(arguments, source);
    const Mapping mapping(arguments, source);

    Outputs outputs;
    const Report report = mapping.make(arguments.model ? read_model(*arguments.model, source)
                                                       : fit(arguments, options, source, mapping.needs_labels(), queue),
                                       queue, outputs);
    warn_of_doubts(report, arguments, source.like());
    if (arguments.chart) {
        write_chart(outputs, arguments, report.fit);
    }
    if (arguments.saved_model) {
        const std::string json = report.fit.clusters.to_json();
        outputs.write(*arguments.saved_model, {std::as_bytes(std::span(json))});
    }
    outputs.commit();
    if (common.json) {
        report.print_as_json();
    } else {
        report.print_as_text();
    }
}

}  // namespace heddle::cli
