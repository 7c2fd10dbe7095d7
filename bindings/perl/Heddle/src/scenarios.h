/* Scenarios call their workloads on the library's threads, so each set has a turn at the interpreter that made it. */
#ifndef HEDDLE_PERL_SCENARIOS_H
#define HEDDLE_PERL_SCENARIOS_H

#include "turn.h"

#pragma GCC visibility push(hidden)

typedef struct {
    heddle_scenarios* native;
    Turn turn;
    pid_t process;
    _Atomic bool is_started;
} Scenarios;

typedef struct {
    Turn* turn; /* NULL for code of the calling thread's interpreter. */
    SV* code;   /* The Perl object keeps it alive. */
} FrameCode;

Scenarios* new_scenarios(void);
void free_scenarios(Scenarios* scenarios);
/* Ends the visits, if this is the owner. */
void close_scenarios(Scenarios* scenarios);

/* Refuses a forked child. */
void check_process(pTHX_ const Scenarios* scenarios, const char* method);
/* Refuses a call that would wait for a turn that cannot be lent, too. */
void check_caller(pTHX_ const Scenarios* scenarios, const char* method);
/* Refuses other threads too. */
void check_owner(pTHX_ const Scenarios* scenarios, const char* method);

/* Around a call that waits for frames. end_waiting checks the call's status. */
void begin_waiting(Scenarios* scenarios);
void end_waiting(pTHX_ Scenarios* scenarios, heddle_status status);

/* `user` is a FrameCode. */
const char* run_frame_code(void* user, heddle_queue* queue, uint64_t frame);

#pragma GCC visibility pop

#endif
