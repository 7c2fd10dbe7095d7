#include "clusters.h"

#include "callbacks.h"
#include "fields.h"

void begin_fit(pTHX_ Loans* loans, Fit* fit, SV* labels, SV* progress, SV* options, const char* what) {
    *fit = (Fit){.options = {.size = sizeof fit->options}, .placement = {.size = sizeof fit->placement}};
    read_fields(aTHX_ options, kmeans_fields, &fit->options, what);
    optional_array(aTHX_ loans, labels, HEDDLE_TYPE_INT32, true, &fit->options.labels, "labels");
    fit->options.progress = SvOK(progress) ? report_progress : NULL;
    fit->options.progress_user = progress;
    settle(aTHX_ loans);
}

SV* end_fit(pTHX_ Loans* loans, const Fit* fit, heddle_status status) {
    give_back(aTHX_ loans, status);
    SV* object = wrap_clusters(aTHX_ fit->clusters);
    set_field(aTHX_ object, "placement", write_fields(aTHX_ placement_fields, &fit->placement));
    return object;
}

SV* wrap_clusters(pTHX_ heddle_clusters* clusters) {
    SV* object = wrap(aTHX_ & clusters_class, clusters);
    heddle_clusters_info info = {.size = sizeof info};
    check(aTHX_ heddle_clusters_get_info(clusters, &info));
    write_fields_into(aTHX_ object, clusters_fields, &info);
    const uint64_t values = (uint64_t)info.count * info.bands;
    set_numbers(aTHX_ object, "centres", info.centres, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ object, "minima", info.minima, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ object, "maxima", info.maxima, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ object, "counts", info.counts, HEDDLE_TYPE_UINT64, info.count);
    set_numbers(aTHX_ object, "factors", info.factors, HEDDLE_TYPE_FLOAT64, info.bands);
    set_field(aTHX_ object, "outlier_cluster",
              info.outlier_cluster < 0 ? &PL_sv_undef : sv_2mortal(newSViv(info.outlier_cluster)));
    SV* names = new_list(aTHX);
    for (uint32_t band = 0; band < info.bands; ++band) {
        append(aTHX_ names, sv_2mortal(newSVpv(info.band_names[band], 0)));
    }
    set_field(aTHX_ object, "band_names", names);
    return object;
}
