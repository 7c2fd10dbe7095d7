#include "scenarios.h"

#include "callbacks.h"

Scenarios* new_scenarios(void) {
    Scenarios* scenarios = calloc(1, sizeof *scenarios);
    if (scenarios == NULL) {
        Perl_croak_nocontext("Out of memory");
    }
    open_turn(&scenarios->turn);
    scenarios->process = getpid();
    return scenarios;
}

void close_scenarios(Scenarios* scenarios) {
    /* A frame that waits for its turn would hold up the release. */
    if (scenarios->process == getpid() && owns_turn(&scenarios->turn)) {
        close_turn(&scenarios->turn);
    }
}

void free_scenarios(Scenarios* scenarios) {
    /* A forked child has none of the threads that a release waits for. */
    if (scenarios->process == getpid()) {
        close_turn(&scenarios->turn);
        heddle_scenarios_release(scenarios->native);
        destroy_turn(&scenarios->turn);
        free(scenarios);
    }
}

void check_process(pTHX_ const Scenarios* scenarios, const char* method) {
    if (scenarios->process != getpid()) {
        refuse(aTHX_ "A forked child cannot call %s on its parent's scenarios. Make them after the fork.", method);
    }
}

void check_caller(pTHX_ const Scenarios* scenarios, const char* method) {
    check_process(aTHX_ scenarios, method);
    if (owns_turn(&scenarios->turn) && scenarios->turn.is_lent) {
        refuse(aTHX_ "A callback cannot call %s on its own scenarios. Call it once the callback has returned.", method);
    }
    if (!owns_turn(&scenarios->turn) && scenarios->is_started) {
        refuse(aTHX_ "Only the thread that started these scenarios can call %s, until it stops them.", method);
    }
}

void check_owner(pTHX_ const Scenarios* scenarios, const char* method) {
    check_caller(aTHX_ scenarios, method);
    if (!owns_turn(&scenarios->turn)) {
        refuse(aTHX_ "Only the thread that made these scenarios can call %s.", method);
    }
}

void begin_waiting(Scenarios* scenarios) {
    if (owns_turn(&scenarios->turn)) {
        lend_turn(&scenarios->turn);
    }
}

void end_waiting(pTHX_ Scenarios* scenarios, heddle_status status) {
    if (owns_turn(&scenarios->turn)) {
        take_turn_back(&scenarios->turn);
    }
    check_with(aTHX_ status, &scenarios->turn);
}

typedef struct {
    SV* code;
    uint64_t number;
} Frame;

static void call_frame(pTHX_ void* context) {
    const Frame* frame = context;
    call_code(aTHX_ frame->code,
              frame->number == HEDDLE_TRIAL_FRAME ? sv_newmortal() : sv_2mortal(newSVuv(frame->number)), NULL);
}

const char* run_frame_code(void* user, heddle_queue* queue, uint64_t frame) {
    PERL_UNUSED_ARG(queue);
    const FrameCode* code = user;
    return run_errand(ERRAND_FRAME, code->turn, call_frame, &(Frame){code->code, frame});
}
