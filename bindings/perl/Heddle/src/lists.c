/* Copies between Perl's own arrays and typed memory. The library converts the numbers. */
#include "binding.h"

static bool is_real(heddle_type type) {
    return type >= HEDDLE_TYPE_FLOAT16 && type <= HEDDLE_TYPE_FLOAT64;
}

SV* new_bytes(pTHX_ size_t count, heddle_type type) {
    const size_t size = count * heddle_type_size(type);
    SV* bytes = sv_2mortal(newSV(size + 1));
    SvPOK_on(bytes);
    SvCUR_set(bytes, size);
    *SvEND(bytes) = 0;
    return bytes;
}

/* A float64 would round these, so they go round it. */
static bool is_exact_wide_integer(const heddle_value* number, heddle_type type) {
    if (number->kind == HEDDLE_VALUE_REAL || (type != HEDDLE_TYPE_INT64 && type != HEDDLE_TYPE_UINT64)) {
        return false;
    }
    return number->as.integer >= 0 || (number->kind == HEDDLE_VALUE_UNSIGNED) == (type == HEDDLE_TYPE_UINT64);
}

Packing pack_list(pTHX_ AV* list, heddle_type type) {
    const size_t count = length_of(aTHX_ list);
    Packing packing = {.is_read_only = SvREADONLY(list)};
    SV* staged = new_bytes(aTHX_ count, HEDDLE_TYPE_FLOAT64);
    double* reals = (double*)SvPVX(staged);
    uint64_t* wide = NULL;
    for (size_t index = 0; index < count; ++index) {
        SV* item = item_of(aTHX_ list, index);
        packing.is_read_only |= item != &PL_sv_undef && SvREADONLY(item);
        heddle_value number;
        if (!SvOK(item) && is_real(type)) {
            reals[index] = NAN;
            ++packing.undefined;
        } else if (!read_number(aTHX_ item, &number)) {
            packing.problem =
                sv_2mortal(newSVpvf("Cannot convert element %zu. Expected a number (%s), but received %s.", index,
                                    heddle_type_name(type), describe(aTHX_ item)));
            return packing;
        } else if (is_exact_wide_integer(&number, type)) {
            wide = wide != NULL ? wide : scratch(aTHX_ count, sizeof *wide);
            wide[index] = number.as.unsigned_integer;
            reals[index] = 0;
        } else {
            reals[index] = as_real(&number);
        }
    }
    SV* bytes = type == HEDDLE_TYPE_FLOAT64 ? staged : new_bytes(aTHX_ count, type);
    const heddle_array from = {.host = reals, .count = count, .type = HEDDLE_TYPE_FLOAT64};
    const heddle_array to = {.host = SvPVX(bytes), .count = count, .type = type};
    if (bytes != staged && heddle_array_convert(&from, &to) != HEDDLE_OK) {
        packing.problem = sv_2mortal(newSVpv(heddle_last_error(), 0));
        return packing;
    }
    for (size_t index = 0; wide != NULL && index < count; ++index) {
        ((uint64_t*)to.host)[index] |= wide[index];
    }
    packing.bytes = bytes;
    return packing;
}

void unpack_into(pTHX_ AV* list, const heddle_array* array, const char* before) {
    heddle_array wide = {.count = array->count, .type = HEDDLE_TYPE_INT64};
    if (is_real(array->type) || array->type == HEDDLE_TYPE_UINT64) {
        wide.type = is_real(array->type) ? HEDDLE_TYPE_FLOAT64 : HEDDLE_TYPE_UINT64;
    }
    wide.host = SvPVX(new_bytes(aTHX_ array->count, wide.type));
    check(aTHX_ heddle_array_convert(array, &wide));
    const size_t size = heddle_type_size(array->type);
    for (size_t index = 0; index < array->count; ++index) {
        if (before != NULL && memcmp(before + (index * size), (const char*)array->host + (index * size), size) == 0) {
            continue;
        }
        SV* item = *av_fetch(list, (SSize_t)index, true);
        switch (wide.type) {
            case HEDDLE_TYPE_FLOAT64: sv_setnv_mg(item, ((const double*)wide.host)[index]); break;
            case HEDDLE_TYPE_UINT64: sv_setuv_mg(item, ((const uint64_t*)wide.host)[index]); break;
            default: sv_setiv_mg(item, ((const int64_t*)wide.host)[index]);
        }
    }
}
