/* The library's failures and notices, as exceptions and warnings. */
#include <stdatomic.h>

#include "binding.h"
#include "callbacks.h"

/* A warning can run Perl code, and die, so a notice waits here until the library has returned. */
typedef struct Notice {
    struct Notice* earlier;
    char text[];
} Notice;

static _Thread_local Notice* own_notices;
/* From the library's own threads. */
static Notice* _Atomic stray_notices;

static void keep_notice(void* user, const char* message) {
    PERL_UNUSED_ARG(user);
    const size_t size = strlen(message) + 1;
    Notice* notice = malloc(sizeof *notice + size);
    if (notice == NULL) {
        return;
    }
    memcpy(notice->text, message, size);
    if (is_perls_thread()) {
        notice->earlier = own_notices;
        own_notices = notice;
    } else {
        notice->earlier = stray_notices;
        while (!atomic_compare_exchange_weak(&stray_notices, &notice->earlier, notice)) {
        }
    }
}

void collect_notices(void) {
    heddle_set_notice_callback(keep_notice, NULL);
}

static void take_notices(pTHX_ Notice* latest, AV* texts) {
    while (latest != NULL) {
        Notice* notice = latest;
        latest = notice->earlier;
        av_unshift(texts, 1);
        av_store(texts, 0, newSVpv(notice->text, 0));
        free(notice);
    }
}

static void warn_of_notices(pTHX_ void* unused) {
    PERL_UNUSED_ARG(unused);
    SV* texts = sv_2mortal(newRV_noinc((SV*)newAV()));
    take_notices(aTHX_ own_notices, (AV*)SvRV(texts));
    own_notices = NULL;
    take_notices(aTHX_ atomic_exchange(&stray_notices, NULL), (AV*)SvRV(texts));
    /* The XSUB's results are on the present stack. */
    dSP;
    PUSHSTACKi(PERLSI_MAGIC);
    PUSHMARK(SP);
    XPUSHs(texts);
    PUTBACK;
    call_pv("Heddle::Error::_warn", G_VOID | G_DISCARD);
    POPSTACK;
}

static SV* new_error(pTHX_ heddle_status status, SV* message, const char* log) {
    dSP;
    PUSHMARK(SP);
    mXPUSHi(status);
    XPUSHs(message);
    mXPUSHs(newSVpv(log, 0));
    PUTBACK;
    call_pv("Heddle::Error::_new", G_SCALAR);
    return *PL_stack_sp--;
}

void check_with(pTHX_ heddle_status status, const struct Turn* turn) {
    finish_deferred_exit(aTHX);
    const bool has_notices = own_notices != NULL || stray_notices != NULL;
    if (status == HEDDLE_OK) {
        if (has_notices) {
            SAVEDESTRUCTOR_X(warn_of_notices, NULL);
        }
        return;
    }
    SV* error = status == HEDDLE_ERROR_CANCELLED ? take_thrown(aTHX_ NULL) : NULL;
    if (error == NULL && status == HEDDLE_ERROR_CANCELLED) {
        error = take_thrown(aTHX_ turn);
    }
    if (error == NULL) {
        error = new_error(aTHX_ status, sv_2mortal(newSVpv(heddle_last_error(), 0)), heddle_last_error_log());
    }
    if (has_notices) {
        warn_of_notices(aTHX_ NULL);
    }
    croak_sv(error);
}

void check(pTHX_ heddle_status status) {
    check_with(aTHX_ status, NULL);
}

void refuse(pTHX_ const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SV* message = sv_2mortal(vnewSVpvf(format, &arguments));
    va_end(arguments);
    croak_sv(new_error(aTHX_ HEDDLE_ERROR_ARGUMENT, message, ""));
}
