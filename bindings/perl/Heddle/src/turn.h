/* The right to run one interpreter. Its owner lends it while it waits in the library, and the library's threads then
 * visit one at a time, in the order of their asking, so that background work cannot shut the others out. */
#ifndef HEDDLE_PERL_TURN_H
#define HEDDLE_PERL_TURN_H

#include <pthread.h>

#include "binding.h"

#pragma GCC visibility push(hidden)

typedef struct Turn {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    uint64_t next_ticket;
    uint64_t served;
    bool is_closed;
    bool is_lent;
    void* interpreter;
} Turn;

typedef struct {
    void* earlier_interpreter;
    Turn* earlier_loan;
} Visit;

/* The caller's interpreter owns it, and has it. */
void open_turn(Turn* turn);
/* No visit begins after this. */
void close_turn(Turn* turn);
void destroy_turn(Turn* turn);
bool owns_turn(const Turn* turn);

void lend_turn(Turn* turn);
void take_turn_back(Turn* turn);
Turn* turn_lent_by_this_thread(void);

/* False if the turn is closed. */
bool begin_visit(Turn* turn, Visit* visit);
void end_visit(Turn* turn, const Visit* visit);
bool is_visiting(void);

#pragma GCC visibility pop

#endif
