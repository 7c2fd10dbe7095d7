/* Perl's scalars as numbers and text. */
#include "binding.h"

static bool read_spelled_number(pTHX_ SV* scalar, heddle_value* number) {
    STRLEN length = 0;
    const char* text = SvPV_nomg(scalar, length);
    UV magnitude = 0;
    const int form = grok_number(text, length, &magnitude);
    if (form == IS_NUMBER_IN_UV) {
        *number = (heddle_value){HEDDLE_VALUE_UNSIGNED, {.unsigned_integer = magnitude}};
    } else if (form == (IS_NUMBER_IN_UV | IS_NUMBER_NEG) && magnitude != 0 && magnitude - 1 <= INT64_MAX) {
        *number = (heddle_value){HEDDLE_VALUE_INTEGER, {.integer = -(int64_t)(magnitude - 1) - 1}};
    } else if (form != 0) {
        *number = (heddle_value){HEDDLE_VALUE_REAL, {.real = (double)Atof(text)}};
    }
    return form != 0;
}

bool read_number(pTHX_ SV* scalar, heddle_value* number) {
    /* Only the float has the sign of a zero. */
    if (SvIOK(scalar) && !(SvNOK(scalar) && SvIVX(scalar) == 0)) {
        number->kind = SvIsUV(scalar) ? HEDDLE_VALUE_UNSIGNED : HEDDLE_VALUE_INTEGER;
        number->as.integer = SvIVX(scalar);
        return true;
    }
    if (SvNOK(scalar)) {
        number->kind = HEDDLE_VALUE_REAL;
        number->as.real = (double)SvNVX(scalar);
        return true;
    }
    /* PDL's reductions give ndarrays, which it prints with fewer digits than they have. */
    if (is_ndarray(aTHX_ scalar)) {
        return read_number(aTHX_ call_method_on(aTHX_ scalar, "Heddle::PDL::as_number"), number);
    }
    /* An object such as a Math::BigInt spells its number. */
    return (SvPOK(scalar) || SvAMAGIC(scalar)) && read_spelled_number(aTHX_ scalar, number);
}

double as_real(const heddle_value* number) {
    switch (number->kind) {
        case HEDDLE_VALUE_INTEGER: return (double)number->as.integer;
        case HEDDLE_VALUE_UNSIGNED: return (double)number->as.unsigned_integer;
        default: return number->as.real;
    }
}

void required_number(pTHX_ SV* scalar, heddle_type type, void* destination, const char* what) {
    heddle_value number;
    if (!read_number(aTHX_ scalar, &number)) {
        refuse(aTHX_ "Expected a number for %s, but received %s.", what, describe(aTHX_ scalar));
    }
    if (type == HEDDLE_TYPE_UINT64 && number.kind == HEDDLE_VALUE_INTEGER && number.as.integer >= 0) {
        *(uint64_t*)destination = number.as.unsigned_integer;
        return;
    }
    const heddle_array from = {.host = &number.as,
                               .count = 1,
                               .type = number.kind == HEDDLE_VALUE_INTEGER    ? HEDDLE_TYPE_INT64
                                       : number.kind == HEDDLE_VALUE_UNSIGNED ? HEDDLE_TYPE_UINT64
                                                                              : HEDDLE_TYPE_FLOAT64};
    const heddle_array to = {.host = destination, .count = 1, .type = type};
    if (heddle_array_convert(&from, &to) != HEDDLE_OK) {
        refuse(aTHX_ "Expected a whole number that %s holds for %s, but received %s.", heddle_type_name(type), what,
               describe(aTHX_ scalar));
    }
}

uint64_t required_count(pTHX_ SV* scalar, const char* what) {
    uint64_t count = 0;
    required_number(aTHX_ scalar, HEDDLE_TYPE_UINT64, &count, what);
    return count;
}

/* The bytes that Perl's own `open` would use, so that a path means the same to both. */
const char* required_text(pTHX_ SV* scalar, const char* what) {
    if (!SvOK(scalar) || (SvROK(scalar) && !SvAMAGIC(scalar))) {
        refuse(aTHX_ "Expected a string for %s, but received %s.", what, describe(aTHX_ scalar));
    }
    STRLEN length = 0;
    const char* text = SvPV_nomg(scalar, length);
    if (memchr(text, 0, length) != NULL) {
        refuse(aTHX_ "Expected a string with no NUL character for %s, but received %s.", what, describe(aTHX_ scalar));
    }
    return SvPVX(newSVpvn_flags(text, length, SVs_TEMP));
}

const char* describe(pTHX_ SV* scalar) {
    SV* text = sv_newmortal();
    if (!SvOK(scalar)) {
        sv_setpvs(text, "undef");
    } else if (SvROK(scalar) && SvOBJECT(SvRV(scalar))) {
        sv_setpvf(text, "an object of %s", sv_reftype(SvRV(scalar), true));
    } else if (SvROK(scalar)) {
        sv_setpvf(text, "a reference to %s", sv_reftype(SvRV(scalar), false));
    } else {
        STRLEN length = 0;
        const char* bytes = SvPV_nomg(sv_mortalcopy_flags(scalar, SV_NOSTEAL), length);
        const bool is_number = SvNIOK(scalar);
        sv_setpvf(text, "the %s %s", is_number ? "number" : "string",
                  pv_pretty(sv_newmortal(), bytes, length, 40, NULL, NULL,
                            (U32)(PERL_PV_PRETTY_ELLIPSES | (is_number ? 0 : PERL_PV_PRETTY_QUOTE))));
    }
    return SvPVX(text);
}

AV* as_list(SV* scalar) {
    return SvROK(scalar) && SvTYPE(SvRV(scalar)) == SVt_PVAV && !SvOBJECT(SvRV(scalar)) ? (AV*)SvRV(scalar) : NULL;
}

SV* item_of(pTHX_ AV* list, size_t index) {
    SV** item = av_fetch(list, (SSize_t)index, false);
    if (item == NULL) {
        return &PL_sv_undef;
    }
    SvGETMAGIC(*item);
    return *item;
}

size_t length_of(pTHX_ AV* list) {
    return (size_t)(av_top_index(list) + 1);
}

void* scratch(pTHX_ size_t count, size_t size) {
    return memset(SvPVX(sv_2mortal(newSV((count * size) + 1))), 0, count * size);
}

SV* take_text(pTHX_ heddle_text* text) {
    SV* copy = sv_2mortal(newSVpv(heddle_text_get(text), 0));
    heddle_text_release(text);
    return copy;
}

Bytes required_bytes(pTHX_ SV* scalar, const char* what) {
    if (!SvPOK(scalar) || !sv_utf8_downgrade(scalar, true)) {
        refuse(aTHX_ "Expected a string of bytes for %s, but received %s.", what, describe(aTHX_ scalar));
    }
    return (Bytes){SvPVX(scalar), SvCUR(scalar)};
}

SV* take_bytes(pTHX_ heddle_bytes* bytes) {
    SV* copy = newSVpvn_flags(heddle_bytes_get(bytes), heddle_bytes_size(bytes), SVs_TEMP);
    heddle_bytes_release(bytes);
    return copy;
}
