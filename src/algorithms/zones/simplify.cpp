#include "algorithms/zones/simplify.hpp"

#include "algorithms/cells/stack.hpp"
#include "algorithms/zones/labels.hpp"
#include "algorithms/zones/patches.hpp"
#include "algorithms/zones/runs.hpp"
#include "algorithms/zones/smoothing.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::zones {
namespace {

Map checked_map(const core::Array& labels, std::uint64_t width) {
    constexpr const char* job = "Simplifying zones";
    check_on_host(labels, job, "its labels");
    check_labels(labels, labels.count, 0, job);
    if (labels.read_only) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} changes its labels in place, but got a read-only array. Pass a copy.",
                   job);
    }
    if (width == 0 || width > UINT32_MAX) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs the map's width, from 1 to {} cells, but got {}.", job, UINT32_MAX,
                   width);
    }
    if (labels.count % width != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs whole rows of {} labels, but got {} labels. Check the width.", job,
                   width, labels.count);
    }
    return {.labels = labels,
            .width = width,
            .height = labels.count / width,
            .zones = zones_in(labels, HEDDLE_KMEANS_MAX_CLUSTERS, job)};
}

}  // namespace

std::uint64_t simplify(const core::Array& labels, const SimplifyOptions& options, core::Progress& progress) {
    const Map map = checked_map(labels, options.width);
    const bool smooths = options.smoothing != 0;
    const bool removes_patches = options.least_patch > 1;
    if (!smooths && !removes_patches) {
        return 0;
    }
    progress.begin(smooths ? "smoothing" : "finding patches");
    Runs runs = smooths ? smoothed(map, options.smoothing, progress) : runs_of(map, progress);
    if (removes_patches) {
        progress.begin("removing small patches");
        absorb_small_patches(runs, map.zones, options.least_patch, progress);
    }
    progress.finish();
    return write_runs(runs, map);
}

}  // namespace heddle::algorithms::zones
