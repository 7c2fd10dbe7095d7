/* What the C parts of the binding share. A croak is a longjmp, so all temporary memory is mortal. */
#ifndef HEDDLE_PERL_BINDING_H
#define HEDDLE_PERL_BINDING_H

#define PERL_NO_GET_CONTEXT
/* clang-format off */
#include <EXTERN.h>
#include <perl.h>
#include <XSUB.h>
/* clang-format on */
#include <heddle/host_code.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* ---- errors.c ---- */

void collect_notices(void);
/* Dies at the caller's line unless `status` is HEDDLE_OK. Notices become warnings as the XSUB returns. */
void check(pTHX_ heddle_status status);
/* The same after a call that waits for frames, which may have died. */
struct Turn;
void check_with(pTHX_ heddle_status status, const struct Turn* turn);
/* For what is wrong in Perl's terms, and so never reaches the library. */
void refuse(pTHX_ const char* format, ...) __attribute__((noreturn));

/* ---- handles.c ---- */

typedef struct {
    const char* package;
    void (*release)(void* native);
} HandleClass;

/* The clones that ithreads make of an object share one. */
typedef struct {
    const HandleClass* class;
    void* native;
    _Atomic unsigned owners;
    heddle_parameter_info* parameters; /* Of a kernel. */
    size_t parameter_count;
} Handle;

extern const HandleClass device_class, queue_class, event_class, buffer_class, module_class, kernel_class,
    selector_class, tunable_class, partition_class, scenarios_class, trace_class, monitor_class, clusters_class,
    feed_class, statistics_class;

/* A mortal object that owns `native`. */
SV* wrap(pTHX_ const HandleClass* class, void* native);
SV* wrap_kernel(pTHX_ heddle_kernel* kernel);
/* NULL unless `object` is of that class. */
Handle* find_handle(pTHX_ SV* object, const HandleClass* class);
Handle* required_handle(pTHX_ SV* object, const HandleClass* class, const char* what);

/* ---- scalars.c. These expect that get magic has been run. ---- */

/* False if it is neither a number nor a string that spells one. */
bool read_number(pTHX_ SV* scalar, heddle_value* number);
double as_real(const heddle_value* number);
/* Converts by the library's rule into `destination`, which has that type. */
void required_number(pTHX_ SV* scalar, heddle_type type, void* destination, const char* what);
uint64_t required_count(pTHX_ SV* scalar, const char* what);
const char* required_text(pTHX_ SV* scalar, const char* what);
/* "undef", "the string "abc"" and so on. */
const char* describe(pTHX_ SV* scalar);
/* NULL unless `scalar` is a plain reference to an array. */
AV* as_list(SV* scalar);
SV* item_of(pTHX_ AV* list, size_t index);
size_t length_of(pTHX_ AV* list);
/* Zeros that last as long as a mortal. */
void* scratch(pTHX_ size_t count, size_t size);
/* Releases `text`. */
SV* take_text(pTHX_ heddle_text* text);

typedef struct {
    const char* start;
    STRLEN size;
} Bytes;

/* They lie in `scalar`. */
Bytes required_bytes(pTHX_ SV* scalar, const char* what);
/* Releases `bytes`. */
SV* take_bytes(pTHX_ heddle_bytes* bytes);

/* ---- lists.c: Perl's own arrays, which must be copied ---- */

typedef struct {
    SV* bytes;   /* Mortal. NULL if there is a problem. */
    SV* problem; /* A sentence. */
    size_t undefined;
    bool is_read_only;
} Packing;

/* A mortal string with room for the elements, which are not set. */
SV* new_bytes(pTHX_ size_t count, heddle_type type);
/* undef becomes NaN. */
Packing pack_list(pTHX_ AV* list, heddle_type type);
/* Stores the elements of `array`, but for those that have the same bytes in `before`, which may be NULL. */
void unpack_into(pTHX_ AV* list, const heddle_array* array, const char* before);

/* ---- loans.c: the arrays of one call ---- */

typedef struct {
    heddle_array* array;
    SV* bytes;
    AV* list;    /* What `bytes` is a copy of, if anything. */
    SV* before;  /* That copy as it was made. */
    SV* ndarray; /* What `bytes` stands for, if anything. */
    SV* packed;  /* The Heddle::Packed that has `bytes`, if any. */
    bool is_written;
    bool is_locked;
} Loan;

typedef struct {
    Loan* items; /* With room for each array of the call. */
    size_t count;
} Loans;

/* Fills in `array`, but for its address. Perl's own arrays become `list_type`. Gives NULL, or a description of what
 * `scalar` is instead. */
const char* borrow(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array);
void required_array(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array,
                    const char* what);
/* undef leaves `array` as it is. */
void optional_array(pTHX_ Loans* loans, SV* scalar, heddle_type list_type, bool is_written, heddle_array* array,
                    const char* what);
/* Takes the addresses, and keeps callbacks from moving the memory. Nothing may croak before give_back. */
void settle(pTHX_ Loans* loans);
/* Checks `status`, and hands the results to Perl. */
void give_back(pTHX_ Loans* loans, heddle_status status);
bool is_ndarray(pTHX_ SV* scalar);
/* The result is mortal. */
SV* call_method_on(pTHX_ SV* object, const char* method);

/* ---- launch.c ---- */

/* Launches `tunable` if there is one, else `kernel`, whose parameters type the arguments in either case. */
void launch(pTHX_ const Handle* kernel, heddle_tunable* tunable, SV* shape, uint32_t flags, SV** arguments,
            size_t count, heddle_choice** choice);
void read_argument(pTHX_ Loans* loans, SV* scalar, const heddle_parameter_info* parameter, heddle_value* value);

#pragma GCC visibility pop

#endif
