/* Choices as hashes, and the callbacks of a selector. */
#ifndef HEDDLE_PERL_CHOICES_H
#define HEDDLE_PERL_CHOICES_H

#include "binding.h"

#pragma GCC visibility push(hidden)

/* By `number`, each interpreter finds its own clone of the selector's code. */
void connect_selector(heddle_selector_options* options, UV number, bool selects, bool reports, bool shows_progress);

/* A mortal reference to a hash. */
SV* write_choice(pTHX_ const heddle_choice* choice);
/* Releases it too. */
SV* take_choice(pTHX_ heddle_choice* choice);

#pragma GCC visibility pop

#endif
