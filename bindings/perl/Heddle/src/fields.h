/* Hashes as the C interface's structs, and back, from one table for each struct. */
#ifndef HEDDLE_PERL_FIELDS_H
#define HEDDLE_PERL_FIELDS_H

#include "binding.h"

#pragma GCC visibility push(hidden)

typedef enum {
    FIELD_TEXT,
    FIELD_UINT32,
    FIELD_UINT64, /* Or an address. */
    FIELD_REAL,   /* NaN is undef. */
    FIELD_FLAG,
    FIELD_NAME,   /* An enum, by one of `names`. */
    FIELD_TYPE,   /* Only written. */
    FIELD_EXTENT, /* Three uint32_t. Only written. */
    FIELD_TEXTS,  /* The lists have their length in `companion`. */
    FIELD_UINT32S,
    FIELD_REALS,
    FIELD_STRUCT,  /* Only written. */
    FIELD_POINTER, /* To a struct. Only written. */
    FIELD_HANDLE,  /* Only read. */
    FIELD_SCALAR   /* An SV*. Only read. */
} FieldKind;

/* A table ends with a field that has no name. */
typedef struct Field {
    const char* name;
    size_t offset;
    FieldKind kind;
    size_t companion;         /* Where a list's length is, or a number's flag that it was given. 0 for none. */
    const char* const* names; /* By value, up to a NULL. */
    const HandleClass* class;
    const struct Field* fields;
} Field;

#define FIELD(type, member, ...) {.name = #member, .offset = offsetof(type, member), .kind = __VA_ARGS__}

/* Refuses a key that the table lacks. undef leaves a field as it is. */
void read_fields(pTHX_ SV* hash, const Field* fields, void* record, const char* what);
/* A mortal reference to a hash. */
SV* write_fields(pTHX_ const Field* fields, const void* record);
void write_fields_into(pTHX_ SV* hash, const Field* fields, const void* record);
/* Adds a copy of `value` to such a hash. */
void set_field(pTHX_ SV* hash, const char* name, SV* value);
/* Adds a reference to an array of them. */
void set_numbers(pTHX_ SV* hash, const char* name, const void* numbers, heddle_type type, uint64_t count);
/* A mortal reference to an empty array. */
SV* new_list(pTHX);
void append(pTHX_ SV* list, SV* mortal);
const char* const* required_texts(pTHX_ SV* list, uint64_t* count, const char* what);
int32_t required_name(pTHX_ SV* scalar, const char* const* names, const char* what);

extern const Field device_fields[], groups_fields[], split_fields[], partition_fields[], cuda_fields[], load_fields[];
extern const Field queue_fields[], buffer_fields[], compile_fields[], module_fields[], kernel_fields[];
extern const Field parameter_fields[], placement_fields[], cells_fields[], kmeans_fields[], clusters_fields[];
extern const Field layer_fields[], layer_shape_fields[], simplify_fields[], statistics_fields[];
extern const Field point_fields[], candidate_fields[], selector_fields[], choice_fields[], trial_fields[];
extern const Field choose_fields[], tunable_fields[], scenarios_fields[], workload_fields[], scenario_fields[];
extern const Field latency_fields[], curve_fields[], assignment_fields[], trace_fields[], record_fields[];

#pragma GCC visibility pop

#endif
