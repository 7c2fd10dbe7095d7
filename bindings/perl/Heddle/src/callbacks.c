#include "callbacks.h"

static _Thread_local char failure[1024];
static _Atomic unsigned deferred_exits;

#ifndef USE_ITHREADS
static _Thread_local bool has_loaded_heddle;

__attribute__((constructor)) static void note_loading_thread(void) {
    has_loaded_heddle = true;
}
#endif

bool is_perls_thread(void) {
#ifdef USE_ITHREADS
    return PERL_GET_CONTEXT != NULL;
#else
    return has_loaded_heddle || is_visiting();
#endif
}

/* Perl unwinds its scopes before an exit jumps. To die in one of them stops the exit at the eval around it. */
static void defer_exit(pTHX_ void* that_evals_jump) {
    if ((PL_exit_flags & PERL_EXIT_EXPECTED) != 0) {
        PL_exit_flags &= (U8)~PERL_EXIT_EXPECTED;
        sv_setiv(get_sv("Heddle::_exit_status", GV_ADD), STATUS_EXIT);
        ++deferred_exits;
        /* A signal handler or a DESTROY has an eval of its own, which is unwound by now. */
        PL_top_env = that_evals_jump;
        croak("The callback called exit.\n");
    }
}

void finish_deferred_exit(pTHX) {
    SV* status = deferred_exits == 0 ? NULL : get_sv("Heddle::_exit_status", GV_ADD);
    if (status != NULL && SvOK(status)) {
        const IV code = SvIV(status);
        sv_set_undef(status);
        --deferred_exits;
        PL_exit_flags |= PERL_EXIT_EXPECTED;
        my_exit((U32)code);
    }
}

typedef struct {
    Errand errand;
    void* context;
} Job;

/* An XSUB, so that an eval can enclose C code. */
static void perform(pTHX_ CV* self) {
    dXSARGS;
    PERL_UNUSED_VAR(items);
    const Job* job = CvXSUBANY(self).any_ptr;
    SAVEDESTRUCTOR_X(defer_exit, PL_top_env);
    job->errand(aTHX_ job->context);
    XSRETURN_EMPTY;
}

static void spell_failure(pTHX_ void* thrown) {
    my_strlcpy(failure, SvPV_nolen((SV*)thrown), sizeof failure);
}

/* Gives what the errand threw, or NULL. */
static SV* attempt(pTHX_ Errand errand, void* context) {
    CV* performer = get_cv("Heddle::_perform", 0);
    performer = performer != NULL ? performer : newXS("Heddle::_perform", perform, __FILE__);
    CvXSUBANY(performer).any_ptr = &(Job){errand, context};
    /* A stack of its own also keeps `last` and `goto` from leaving the callback. */
    dSP;
    PUSHSTACKi(PERLSI_MAGIC);
    PUSHMARK(SP);
    PUTBACK;
    call_sv((SV*)performer, G_VOID | G_DISCARD | G_EVAL);
    POPSTACK;
    return SvROK(ERRSV) || SvTRUE(ERRSV) ? sv_mortalcopy(ERRSV) : NULL;
}

static SV* thrown_under(pTHX_ const Turn* turn) {
    return *hv_fetch(get_hv("Heddle::_thrown", GV_ADD), (const char*)&turn, sizeof(void*), true);
}

static void leave_signals_pending(pTHX) {
    PERL_UNUSED_CONTEXT;
}

static const char* run_here(pTHX_ ErrandKind kind, const Turn* turn, Errand errand, void* context) {
    if (deferred_exits != 0 && SvOK(get_sv("Heddle::_exit_status", GV_ADD))) {
        return "An earlier callback called exit.";
    }
    const U8 exit_flags = PL_exit_flags;
    PL_exit_flags &= (U8)~PERL_EXIT_EXPECTED;
    ENTER;
    SAVETMPS;
    save_scalar(PL_errgv);
    const despatch_signals_proc_t signal_hook = PL_signalhook;
    PL_signalhook = kind == ERRAND_OF_CALL ? signal_hook : leave_signals_pending;
    SV* thrown = attempt(aTHX_ errand, context);
    if (thrown != NULL) {
        if (kind != ERRAND_TRIAL) {
            sv_setsv_flags(thrown_under(aTHX_ turn), thrown, SV_NOSTEAL);
        }
        my_strlcpy(failure, "The callback died.", sizeof failure);
        attempt(aTHX_ spell_failure, thrown);
    }
    FREETMPS;
    LEAVE;
    PL_signalhook = signal_hook;
    PL_exit_flags = exit_flags;
    return thrown == NULL ? NULL : failure;
}

const char* run_errand(ErrandKind kind, Turn* turn, Errand errand, void* context) {
    const Turn* const given = turn;
    turn = turn != NULL ? turn : turn_lent_by_this_thread();
    Visit visit;
    if (turn == NULL && !is_perls_thread()) {
        return "This thread has no Perl interpreter to run the callback.";
    }
    /* A frame of scenarios that have been dropped is no failure. The pause keeps background work from spinning. */
    if (turn != NULL && !begin_visit(turn, &visit)) {
        usleep(100);
        return NULL;
    }
    dTHX;
    const char* reason = run_here(aTHX_ kind, given, errand, context);
    if (turn != NULL) {
        end_visit(turn, &visit);
    }
    return reason;
}

SV* take_thrown(pTHX_ const Turn* turn) {
    return hv_delete(get_hv("Heddle::_thrown", GV_ADD), (const char*)&turn, sizeof(void*), 0);
}

SV* call_code(pTHX_ SV* code, ...) {
    dSP;
    PUSHMARK(SP);
    va_list arguments;
    va_start(arguments, code);
    for (SV* argument = va_arg(arguments, SV*); argument != NULL; argument = va_arg(arguments, SV*)) {
        XPUSHs(argument);
    }
    va_end(arguments);
    PUTBACK;
    call_sv(code, G_SCALAR);
    return *PL_stack_sp--;
}

static void call_progress(pTHX_ void* context) {
    const Progress* progress = context;
    call_code(aTHX_ progress->user, sv_2mortal(newSVpv(progress->stage, 0)), sv_2mortal(newSVnv(progress->done)), NULL);
}

int32_t report_progress(void* code, const char* stage, double done) {
    return run_errand(ERRAND_OF_CALL, NULL, call_progress, &(Progress){code, stage, done}) != NULL;
}

typedef struct {
    SV* code;
    uint64_t index;
} Run;

static void call_candidate(pTHX_ void* context) {
    const Run* run = context;
    call_code(aTHX_ run->code, sv_2mortal(newSVuv(run->index)), NULL);
}

const char* run_candidate(void* code, uint64_t index) {
    return run_errand(ERRAND_TRIAL, NULL, call_candidate, &(Run){code, index});
}
