/* The feed that a callback of kmeans_chunks is given. Perl may keep the object for longer than the feed lives. */
#ifndef HEDDLE_PERL_FEEDS_H
#define HEDDLE_PERL_FEEDS_H

#include "binding.h"

#pragma GCC visibility push(hidden)

typedef struct {
    SV* code;
    bool has_died;
} FeedCode;

/* `user` is a FeedCode. */
int32_t run_feed_code(void* user, heddle_feed* feed);
/* Refuses a feed whose callback has returned, or runs on another thread. */
heddle_feed* live_feed(pTHX_ SV* object);

#pragma GCC visibility pop

#endif
