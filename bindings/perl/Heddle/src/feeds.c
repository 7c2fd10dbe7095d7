#include "feeds.h"

#include "callbacks.h"

typedef struct {
    heddle_feed* native; /* NULL once the callback has returned. */
    pthread_t thread;
} Feed;

typedef struct {
    SV* code;
    heddle_feed* native;
} Pass;

static void end_feed(pTHX_ void* feed) {
    PERL_UNUSED_CONTEXT;
    ((Feed*)feed)->native = NULL;
}

static void call_feed_code(pTHX_ void* context) {
    const Pass* pass = context;
    Feed* feed = malloc(sizeof *feed);
    if (feed == NULL) {
        croak("Out of memory");
    }
    *feed = (Feed){pass->native, pthread_self()};
    SV* object = wrap(aTHX_ & feed_class, feed);
    /* The scope ends the feed, and then lets go of it, however the callback is left. */
    ENTER;
    SAVEFREESV(SvREFCNT_inc_simple_NN(SvRV(object)));
    SAVEDESTRUCTOR_X(end_feed, feed);
    call_code(aTHX_ pass->code, object, NULL);
    LEAVE;
}

int32_t run_feed_code(void* user, heddle_feed* feed) {
    FeedCode* given = user;
    given->has_died = run_errand(ERRAND_OF_CALL, NULL, call_feed_code, &(Pass){given->code, feed}) != NULL;
    return given->has_died;
}

heddle_feed* live_feed(pTHX_ SV* object) {
    const Feed* feed = required_handle(aTHX_ object, &feed_class, "self")->native;
    if (!pthread_equal(feed->thread, pthread_self())) {
        refuse(aTHX_ "A feed works only on the thread of its callback. Give other threads its pass, for run_pass.");
    }
    if (feed->native == NULL) {
        refuse(aTHX_ "A feed works only until the callback that was given it returns. Add every chunk before then.");
    }
    return feed->native;
}
