/* The memory that one call borrows from Perl: packed strings and ndarrays in place, and copies of Perl's own arrays. */
#include "binding.h"

static bool is_of(pTHX_ SV* scalar, const char* package) {
    return SvROK(scalar) && SvOBJECT(SvRV(scalar)) && sv_derived_from(scalar, package);
}

bool is_ndarray(pTHX_ SV* scalar) {
    return is_of(aTHX_ scalar, "PDL");
}

SV* call_method_on(pTHX_ SV* object, const char* method) {
    /* On a stack of its own, since the XSUB's arguments would move if theirs grew. */
    dSP;
    PUSHSTACKi(PERLSI_MAGIC);
    PUSHMARK(SP);
    XPUSHs(object);
    PUTBACK;
    call_method(method, G_SCALAR);
    SV* result = *PL_stack_sp--;
    POPSTACK;
    return result;
}

static SV* kept(pTHX_ SV* value) {
    return sv_2mortal(SvREFCNT_inc_simple_NN(value));
}

static const char* borrow_list(pTHX_ Loans* loans, Loan* loan, heddle_type type) {
    if (heddle_type_size(type) == 0) {
        return "a Perl array, which stands only for numbers of a known type. Use packed()";
    }
    for (const Loan* earlier = loans->items; earlier != loan; ++earlier) {
        if (earlier->list == loan->list) {
            if (earlier->array->type != type) {
                return "a Perl array that this call also uses as another type. Pass a copy";
            }
            *loan->array = *earlier->array;
            loan->bytes = earlier->bytes;
        }
    }
    if (loan->bytes == NULL) {
        const Packing packing = pack_list(aTHX_ loan->list, type);
        if (packing.bytes == NULL) {
            return SvPVX(
                sv_2mortal(newSVpvf("a Perl array. %.*s", (int)SvCUR(packing.problem) - 1, SvPVX(packing.problem))));
        }
        loan->bytes = packing.bytes;
        *loan->array = (heddle_array){.type = type, .flags = packing.is_read_only ? HEDDLE_ARRAY_READ_ONLY : 0};
    }
    /* A double that went in as a float must not come back rounded unless it was written. */
    loan->before = loan->is_written ? newSVpvn_flags(SvPVX(loan->bytes), SvCUR(loan->bytes), SVs_TEMP) : NULL;
    return NULL;
}

static SV* member(pTHX_ SV* object, const char* name) {
    SV** found = hv_fetch((HV*)SvRV(object), name, (I32)strlen(name), false);
    return found == NULL ? &PL_sv_undef : *found;
}

static const char* borrow_packed(pTHX_ Loan* loan, SV* packed) {
    if (SvTYPE(SvRV(packed)) != SVt_PVHV || !SvROK(member(aTHX_ packed, "string"))) {
        return describe(aTHX_ packed);
    }
    SV* string = kept(aTHX_ SvRV(member(aTHX_ packed, "string")));
    SvGETMAGIC(string);
    if (!SvPOK(string)) {
        return SvPVX(sv_2mortal(newSVpvf("%s as a packed string", describe(aTHX_ string))));
    }
    if (SvUTF8(string)) {
        /* Perl may store any string as UTF-8. One that is read-only, or in use, is left as it is. */
        const bool is_read_only = SvREADONLY(string);
        string = is_read_only ? newSVpvn_flags(SvPVX(string), SvCUR(string), SVs_TEMP | SVf_UTF8) : string;
        if (!sv_utf8_downgrade(string, true)) {
            return "a packed string with a character that is no byte";
        }
        SvFLAGS(string) |= is_read_only ? SVf_READONLY : 0;
    }
    loan->bytes = string;
    loan->packed = sv_mortalcopy_flags(packed, SV_NOSTEAL);
    *loan->array = (heddle_array){.type = (heddle_type)SvIV(member(aTHX_ packed, "type")),
                                  .struct_size = SvUV(member(aTHX_ packed, "element_size")),
                                  .flags = SvREADONLY(string) ? HEDDLE_ARRAY_READ_ONLY : 0};
    return NULL;
}

static const char* borrow_ndarray(pTHX_ const Loans* loans, Loan* loan, SV* ndarray) {
    loan->ndarray = SvRV(ndarray);
    for (const Loan* earlier = loans->items; earlier != loan; ++earlier) {
        if (earlier->ndarray == loan->ndarray) {
            return borrow_packed(aTHX_ loan, earlier->packed);
        }
    }
    return borrow_packed(aTHX_ loan, call_method_on(aTHX_ ndarray, "Heddle::PDL::as_packed"));
}

const char* borrow(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array) {
    const Handle* buffer = find_handle(aTHX_ scalar, &buffer_class);
    if (buffer != NULL) {
        *array = (heddle_array){.buffer = buffer->native};
        return NULL;
    }
    Loan* loan = &loans->items[loans->count];
    *loan = (Loan){.array = array, .list = as_list(scalar), .is_written = is_written};
    const char* instead = NULL;
    if (loan->list != NULL) {
        kept(aTHX_(SV*) loan->list);
        instead = borrow_list(aTHX_ loans, loan, list_type);
    } else if (is_of(aTHX_ scalar, "Heddle::Packed")) {
        instead = borrow_packed(aTHX_ loan, scalar);
    } else if (is_ndarray(aTHX_ scalar)) {
        instead = borrow_ndarray(aTHX_ loans, loan, scalar);
    } else {
        const SV* target = SvROK(scalar) ? SvRV(scalar) : scalar;
        const char* advice = SvPOK(target) ? ". If it is packed, give its type with packed()" : "";
        instead = SvPVX(sv_2mortal(newSVpvf("%s%s", describe(aTHX_ scalar), advice)));
    }
    loans->count += instead == NULL;
    return instead;
}

void required_array(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array,
                    const char* what) {
    SvGETMAGIC(scalar);
    const char* instead = borrow(aTHX_ loans, scalar, list_type, is_written, array);
    if (instead != NULL) {
        refuse(aTHX_ "Expected an array for %s, but received %s.", what, instead);
    }
}

void optional_array(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array,
                    const char* what) {
    if (SvOK(scalar)) {
        required_array(aTHX_ loans, scalar, list_type, is_written, array, what);
    }
}

void settle(pTHX_ Loans* loans) {
    for (Loan* loan = loans->items; loan != loans->items + loans->count; ++loan) {
        SV* bytes = loan->bytes;
        const heddle_array* array = loan->array;
        const size_t size = array->type == HEDDLE_TYPE_STRUCT ? array->struct_size : heddle_type_size(array->type);
        if (!SvPOK(bytes) || size == 0 || SvCUR(bytes) % size != 0) {
            refuse(aTHX_ "Expected a packed string of whole %s elements, of %zu bytes each, but it has %zu bytes.",
                   heddle_type_name(array->type), size, SvPOK(bytes) ? (size_t)SvCUR(bytes) : 0);
        }
        loan->array->count = SvCUR(bytes) / size;
        if (SvREADONLY(bytes)) {
            continue;
        }
        /* Another string may share these bytes, and a string that lost its start is no longer aligned. */
        if (loan->is_written && SvIsCOW(bytes)) {
            sv_force_normal_flags(bytes, 0);
        }
        SvOOK_off(bytes);
    }
    for (Loan* loan = loans->items; loan != loans->items + loans->count; ++loan) {
        loan->array->host = SvPVX(loan->bytes);
        loan->is_locked = !SvREADONLY(loan->bytes);
        SvFLAGS(loan->bytes) |= loan->is_locked ? SVf_READONLY : 0;
    }
}

void give_back(pTHX_ Loans* loans, heddle_status status) {
    for (const Loan* loan = loans->items; loan != loans->items + loans->count; ++loan) {
        if (loan->is_locked) {
            SvREADONLY_off(loan->bytes);
        }
    }
    check(aTHX_ status);
    for (const Loan* loan = loans->items; loan != loans->items + loans->count; ++loan) {
        if (!loan->is_written) {
            continue;
        }
        if (loan->list != NULL) {
            unpack_into(aTHX_ loan->list, loan->array, SvPVX(loan->before));
        } else if (SvOK(member(aTHX_ loan->packed, "ndarray"))) {
            call_method_on(aTHX_ loan->packed, "Heddle::PDL::take_result");
        } else {
            SvNIOK_off(loan->bytes);
            SvSETMAGIC(loan->bytes);
        }
    }
}
