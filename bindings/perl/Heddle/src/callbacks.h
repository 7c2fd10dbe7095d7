/* Perl code that the library calls. Neither a die nor an exit may jump through the library, so both wait for it. */
#ifndef HEDDLE_PERL_CALLBACKS_H
#define HEDDLE_PERL_CALLBACKS_H

#include "binding.h"
#include "turn.h"

#pragma GCC visibility push(hidden)

/* Whether this thread has an interpreter, as the library's own threads do not. */
bool is_perls_thread(void);

/* Makes a callback's arguments, calls it and reads its result. It may croak. */
typedef void (*Errand)(pTHX_ void* context);

typedef enum {
    ERRAND_OF_CALL, /* What it throws is kept for take_thrown. */
    ERRAND_FRAME,   /* Likewise, under its turn. Signals wait, or a handler's die would pass for the frame's. */
    ERRAND_TRIAL    /* What it throws is only the reason. Signals wait. */
} ErrandKind;

/* Runs `errand` in this thread's interpreter, or in that of `turn` once it is lent. Gives NULL, or why it failed, in
 * text that lives until this thread's next errand. */
const char* run_errand(ErrandKind kind, Turn* turn, Errand errand, void* context);
/* Mortal, or NULL. */
SV* take_thrown(pTHX_ const Turn* turn);
void finish_deferred_exit(pTHX);

/* For errands. The arguments end with NULL, and the result is mortal. */
SV* call_code(pTHX_ SV* code, ...);

/* The context of an errand that reports progress. */
typedef struct {
    void* user;
    const char* stage;
    double done;
} Progress;

/* `user` is an SV* with code. */
int32_t report_progress(void* code, const char* stage, double done);
const char* run_candidate(void* code, uint64_t index);

#pragma GCC visibility pop

#endif
