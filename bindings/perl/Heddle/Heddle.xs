#include "src/binding.h"
#include "src/callbacks.h"
#include "src/cells.h"
#include "src/choices.h"
#include "src/clusters.h"
#include "src/feeds.h"
#include "src/fields.h"
#include "src/scenarios.h"

typedef heddle_device* optional_device;
typedef heddle_queue* optional_queue;
typedef heddle_selector* optional_selector;
typedef const char* text;
/* It is mortal already. */
typedef SV* mortal;

/* The body of an XSUB that gives a new handle, or a struct as a hash. `call` fills in `result`. */
#define GIVE_HANDLE(name, call) \
    heddle_##name* result = NULL; \
    check(aTHX_ call); \
    RETVAL = wrap(aTHX_ &name##_class, result)
#define GIVE_FIELDS(type, name, call) \
    type result = {.size = sizeof result}; \
    check(aTHX_ call); \
    RETVAL = write_fields(aTHX_ name##_fields, &result)
#define GIVE_TEXT(call) \
    heddle_text* result = NULL; \
    check(aTHX_ call); \
    RETVAL = take_text(aTHX_ result)
#define GIVE_BYTES(call) \
    heddle_bytes* result = NULL; \
    check(aTHX_ call); \
    RETVAL = take_bytes(aTHX_ result)
#define OPTIONS(type, name, what) \
    type options = {.size = sizeof options}; \
    read_fields(aTHX_ given, name##_fields, &options, what)

MODULE = Heddle    PACKAGE = Heddle

PROTOTYPES: DISABLE

BOOT:
    collect_notices();

INCLUDE: xs/types.xsh

INCLUDE: xs/library.xsh

INCLUDE: xs/devices.xsh

INCLUDE: xs/arrays.xsh

INCLUDE: xs/kernels.xsh

INCLUDE: xs/builtins.xsh

INCLUDE: xs/kmeans.xsh

INCLUDE: xs/zones.xsh

INCLUDE: xs/tuning.xsh

INCLUDE: xs/scenarios.xsh

INCLUDE: xs/watching.xsh
