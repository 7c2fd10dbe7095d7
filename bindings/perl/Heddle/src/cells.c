#include "cells.h"

#include "fields.h"

void read_cells(pTHX_ Loans* loans, SV* values, SV* mask, SV* options, heddle_cells* cells, const char* what) {
    *cells = (heddle_cells){.size = sizeof *cells};
    read_fields(aTHX_ options, cells_fields, cells, what);
    required_array(aTHX_ loans, values, HEDDLE_TYPE_FLOAT64, false, &cells->values, what);
    if (SvOK(mask)) {
        required_array(aTHX_ loans, mask, HEDDLE_TYPE_UINT8, false, &cells->mask, "mask");
    }
}

void tell_placement(pTHX_ SV* where, const heddle_placement* placement) {
    if (!SvOK(where)) {
        return;
    }
    if (!SvROK(where) || SvTYPE(SvRV(where)) != SVt_PVHV) {
        refuse(aTHX_ "Expected a reference to a hash for placement, but received %s.", describe(aTHX_ where));
    }
    write_fields_into(aTHX_ where, placement_fields, placement);
}

static SV* list_of(pTHX_ const void* numbers, heddle_type type, uint64_t count) {
    SV* list = new_list(aTHX);
    const heddle_array array = {.host = (void*)numbers, .count = count, .type = type};
    unpack_into(aTHX_(AV*) SvRV(list), &array, NULL);
    return list;
}

SV* take_clusters(pTHX_ heddle_clusters* clusters) {
    heddle_clusters_info info = {.size = sizeof info};
    check(aTHX_ heddle_clusters_get_info(clusters, &info));
    SV* hash = write_fields(aTHX_ clusters_fields, &info);
    const uint64_t count = (uint64_t)info.count * info.bands;
    set_field(aTHX_ hash, "centres", list_of(aTHX_ info.centres, HEDDLE_TYPE_FLOAT64, count));
    set_field(aTHX_ hash, "minima", list_of(aTHX_ info.minima, HEDDLE_TYPE_FLOAT64, count));
    set_field(aTHX_ hash, "maxima", list_of(aTHX_ info.maxima, HEDDLE_TYPE_FLOAT64, count));
    set_field(aTHX_ hash, "counts", list_of(aTHX_ info.counts, HEDDLE_TYPE_UINT64, info.count));
    heddle_clusters_release(clusters);
    return hash;
}
