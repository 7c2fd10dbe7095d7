#include "turn.h"

static _Thread_local Turn* loan;
static _Thread_local unsigned visits;

void open_turn(Turn* turn) {
    *turn = (Turn){.next_ticket = 1, .interpreter = PERL_GET_CONTEXT};
    pthread_mutex_init(&turn->mutex, NULL);
    pthread_cond_init(&turn->changed, NULL);
}

void close_turn(Turn* turn) {
    pthread_mutex_lock(&turn->mutex);
    turn->is_closed = true;
    pthread_cond_broadcast(&turn->changed);
    pthread_mutex_unlock(&turn->mutex);
}

void destroy_turn(Turn* turn) {
    pthread_cond_destroy(&turn->changed);
    pthread_mutex_destroy(&turn->mutex);
}

bool owns_turn(const Turn* turn) {
    return turn->interpreter == PERL_GET_CONTEXT;
}

static bool acquire(Turn* turn) {
    pthread_mutex_lock(&turn->mutex);
    const uint64_t ticket = turn->next_ticket++;
    while (turn->served != ticket && !turn->is_closed) {
        pthread_cond_wait(&turn->changed, &turn->mutex);
    }
    const bool is_open = !turn->is_closed;
    pthread_mutex_unlock(&turn->mutex);
    return is_open;
}

static void release(Turn* turn) {
    pthread_mutex_lock(&turn->mutex);
    ++turn->served;
    pthread_cond_broadcast(&turn->changed);
    pthread_mutex_unlock(&turn->mutex);
}

void lend_turn(Turn* turn) {
    loan = turn;
    turn->is_lent = true;
    release(turn);
}

void take_turn_back(Turn* turn) {
    acquire(turn);
    turn->is_lent = false;
    loan = NULL;
}

Turn* turn_lent_by_this_thread(void) {
    return loan;
}

bool begin_visit(Turn* turn, Visit* visit) {
    if (!acquire(turn)) {
        return false;
    }
    *visit = (Visit){PERL_GET_CONTEXT, loan};
    loan = NULL;
    ++visits;
    PERL_SET_CONTEXT(turn->interpreter);
    return true;
}

void end_visit(Turn* turn, const Visit* visit) {
    PERL_SET_CONTEXT(visit->earlier_interpreter);
    --visits;
    loan = visit->earlier_loan;
    release(turn);
}

bool is_visiting(void) {
    return visits != 0;
}
