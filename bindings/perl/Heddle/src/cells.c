#include "cells.h"

#include "fields.h"

void read_cells(pTHX_ Loans* loans, SV* values, SV* mask, SV* options, heddle_cells* cells, const char* what) {
    *cells = (heddle_cells){.size = sizeof *cells};
    read_fields(aTHX_ options, cells_fields, cells, what);
    required_array(aTHX_ loans, values, HEDDLE_TYPE_FLOAT64, false, &cells->values, what);
    optional_array(aTHX_ loans, mask, HEDDLE_TYPE_UINT8, false, &cells->mask, "mask");
}

static const heddle_layer* read_layer(pTHX_ Loans* loans, AV* parts) {
    heddle_layer* layer = scratch(aTHX_ 1, sizeof *layer);
    layer->size = sizeof *layer;
    required_array(aTHX_ loans, item_of(aTHX_ parts, 0), HEDDLE_TYPE_FLOAT64, false, &layer->values, "a layer");
    optional_array(aTHX_ loans, item_of(aTHX_ parts, 1), HEDDLE_TYPE_UINT8, false, &layer->mask, "mask");
    read_fields(aTHX_ item_of(aTHX_ parts, 2), layer_fields, layer, "a layer");
    return layer;
}

const heddle_stack* read_stack(pTHX_ Loans* loans, size_t other_arrays, AV* layers, SV* weights) {
    const size_t count = length_of(aTHX_ layers);
    *loans = (Loans){scratch(aTHX_(2 * count) + 1 + other_arrays, sizeof(Loan))};
    const heddle_layer** pointers = scratch(aTHX_ count, sizeof *pointers);
    for (size_t index = 0; index < count; ++index) {
        pointers[index] = read_layer(aTHX_ loans, as_list(item_of(aTHX_ layers, index)));
    }
    heddle_stack* stack = scratch(aTHX_ 1, sizeof *stack);
    *stack = (heddle_stack){.size = sizeof *stack, .layers = pointers, .layer_count = count};
    optional_array(aTHX_ loans, weights, HEDDLE_TYPE_FLOAT64, false, &stack->weights, "weights");
    return stack;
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
