#include "fields.h"

static AV* required_list(pTHX_ SV* scalar, const char* what) {
    AV* list = as_list(scalar);
    if (list == NULL) {
        refuse(aTHX_ "Expected a reference to an array for %s, but received %s.", what, describe(aTHX_ scalar));
    }
    return list;
}

const char* const* required_texts(pTHX_ SV* list, uint64_t* count, const char* what) {
    AV* items = required_list(aTHX_ list, what);
    *count = length_of(aTHX_ items);
    const char** texts = scratch(aTHX_ * count, sizeof *texts);
    for (size_t index = 0; index < *count; ++index) {
        texts[index] = required_text(aTHX_ item_of(aTHX_ items, index), what);
    }
    return texts;
}

static void* required_numbers(pTHX_ SV* list, heddle_type type, uint64_t* count, const char* what) {
    AV* items = required_list(aTHX_ list, what);
    const size_t length = length_of(aTHX_ items);
    const size_t size = heddle_type_size(type);
    char* numbers = scratch(aTHX_ length, size);
    for (size_t index = 0; index < length; ++index) {
        required_number(aTHX_ item_of(aTHX_ items, index), type, numbers + (index * size), what);
    }
    *count = length;
    return numbers;
}

int32_t required_name(pTHX_ SV* scalar, const char* const* names, const char* what) {
    const char* given = required_text(aTHX_ scalar, what);
    SV* choices = newSVpvs_flags("", SVs_TEMP);
    for (int32_t value = 0; names[value] != NULL; ++value) {
        if (*names[value] == 0) {
            continue;
        }
        if (strEQ(given, names[value])) {
            return value;
        }
        sv_catpvf(choices, "%s%s", SvCUR(choices) == 0 ? "" : ", ", names[value]);
    }
    refuse(aTHX_ "Expected one of %s for %s, but received %s.", SvPVX(choices), what, describe(aTHX_ scalar));
}

static void read_field(pTHX_ SV* value, const Field* field, char* record) {
    void* place = record + field->offset;
    void* companion = record + field->companion;
    const char* name = field->name;
    switch (field->kind) {
        case FIELD_TEXT: *(const char**)place = required_text(aTHX_ value, name); return;
        case FIELD_FLAG: *(int32_t*)place = SvTRUE_nomg(value); return;
        case FIELD_NAME: *(int32_t*)place = required_name(aTHX_ value, field->names, name); return;
        case FIELD_TEXTS: *(const char* const**)place = required_texts(aTHX_ value, companion, name); return;
        case FIELD_UINT32S: *(void**)place = required_numbers(aTHX_ value, HEDDLE_TYPE_UINT32, companion, name); return;
        case FIELD_REALS: *(void**)place = required_numbers(aTHX_ value, HEDDLE_TYPE_FLOAT64, companion, name); return;
        case FIELD_HANDLE: *(void**)place = required_handle(aTHX_ value, field->class, name)->native; return;
        case FIELD_SCALAR: *(SV**)place = value; return;
        case FIELD_UINT32: required_number(aTHX_ value, HEDDLE_TYPE_UINT32, place, name); break;
        case FIELD_UINT64: required_number(aTHX_ value, HEDDLE_TYPE_UINT64, place, name); break;
        default: required_number(aTHX_ value, HEDDLE_TYPE_FLOAT64, place, name);
    }
    if (field->companion != 0) {
        *(int32_t*)companion = 1;
    }
}

static void refuse_unknown_key(pTHX_ HV* hash, const Field* fields, const char* what) {
    HV* unknown = (HV*)sv_2mortal((SV*)newHVhv(hash));
    SV* known = newSVpvs_flags("", SVs_TEMP);
    for (const Field* field = fields; field->name != NULL; ++field) {
        hv_delete(unknown, field->name, (I32)strlen(field->name), G_DISCARD);
        sv_catpvf(known, "%s%s", field == fields ? "" : ", ", field->name);
    }
    hv_iterinit(unknown);
    HE* entry = hv_iternext(unknown);
    refuse(aTHX_ "\"%s\" is no option of %s. Those include: %s.", entry == NULL ? "" : SvPV_nolen(hv_iterkeysv(entry)),
           what, SvPVX(known));
}

void read_fields(pTHX_ SV* hash, const Field* fields, void* record, const char* what) {
    SvGETMAGIC(hash);
    if (!SvROK(hash) || SvTYPE(SvRV(hash)) != SVt_PVHV) {
        refuse(aTHX_ "Expected a reference to a hash for %s, but received %s.", what, describe(aTHX_ hash));
    }
    HV* given = (HV*)SvRV(hash);
    /* A tied hash does not know its size, and a locked one dies when asked for a key that it lacks. */
    if (SvRMAGICAL(given) || SvREADONLY(given)) {
        given = (HV*)sv_2mortal((SV*)newHVhv(given));
    }
    size_t unread = HvUSEDKEYS(given);
    for (const Field* field = fields; unread != 0 && field->name != NULL; ++field) {
        SV** value = hv_fetch(given, field->name, (I32)strlen(field->name), false);
        if (value != NULL) {
            --unread;
            SvGETMAGIC(*value);
            if (SvOK(*value)) {
                read_field(aTHX_ * value, field, record);
            }
        }
    }
    if (unread != 0) {
        refuse_unknown_key(aTHX_ given, fields, what);
    }
}

SV* new_list(pTHX) {
    return sv_2mortal(newRV_noinc((SV*)newAV()));
}

void append(pTHX_ SV* list, SV* mortal) {
    av_push((AV*)SvRV(list), SvREFCNT_inc_simple_NN(mortal));
}

void set_field(pTHX_ SV* hash, const char* name, SV* value) {
    SV* place = *hv_fetch((HV*)SvRV(hash), name, (I32)strlen(name), true);
    sv_setsv_flags(place, value, SV_NOSTEAL);
    SvSETMAGIC(place);
}

void set_numbers(pTHX_ SV* hash, const char* name, const void* numbers, heddle_type type, uint64_t count) {
    SV* list = new_list(aTHX);
    const heddle_array array = {.host = (void*)numbers, .count = count, .type = type};
    unpack_into(aTHX_(AV*) SvRV(list), &array, NULL);
    set_field(aTHX_ hash, name, list);
}

static SV* written_list(pTHX_ const Field* field, const char* record) {
    const void* place = record + field->offset;
    const bool is_extent = field->kind == FIELD_EXTENT;
    const uint64_t count = is_extent ? 3 : *(const uint64_t*)(record + field->companion);
    SV* list = new_list(aTHX);
    for (uint64_t index = 0; index < count; ++index) {
        av_push((AV*)SvRV(list), is_extent ? newSVuv(((const uint32_t*)place)[index])
                                           : newSVpv((*(const char* const* const*)place)[index], 0));
    }
    return list;
}

static SV* written_field(pTHX_ const Field* field, const char* record) {
    const void* place = record + field->offset;
    switch (field->kind) {
        case FIELD_TEXT: return sv_2mortal(newSVpv(*(const char* const*)place, 0));
        case FIELD_UINT32: return sv_2mortal(newSVuv(*(const uint32_t*)place));
        case FIELD_UINT64: return sv_2mortal(newSVuv(*(const uint64_t*)place));
        case FIELD_REAL:
            return isnan(*(const double*)place) ? &PL_sv_undef : sv_2mortal(newSVnv(*(const double*)place));
        case FIELD_FLAG: return boolSV(*(const int32_t*)place != 0);
        case FIELD_NAME: return sv_2mortal(newSVpv(field->names[*(const int32_t*)place], 0));
        case FIELD_TYPE: return sv_2mortal(newSVpv(heddle_type_name(*(const heddle_type*)place), 0));
        case FIELD_STRUCT: return write_fields(aTHX_ field->fields, place);
        case FIELD_POINTER: return write_fields(aTHX_ field->fields, *(const void* const*)place);
        default: return written_list(aTHX_ field, record);
    }
}

void write_fields_into(pTHX_ SV* hash, const Field* fields, const void* record) {
    for (const Field* field = fields; field->name != NULL; ++field) {
        set_field(aTHX_ hash, field->name, written_field(aTHX_ field, record));
    }
}

SV* write_fields(pTHX_ const Field* fields, const void* record) {
    SV* hash = sv_2mortal(newRV_noinc((SV*)newHV()));
    write_fields_into(aTHX_ hash, fields, record);
    return hash;
}
