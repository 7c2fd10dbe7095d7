#include "choices.h"

#include "callbacks.h"
#include "fields.h"

SV* write_choice(pTHX_ const heddle_choice* choice) {
    heddle_choice_info info = {.size = sizeof info};
    check(aTHX_ heddle_choice_get_info(choice, &info));
    SV* trials = new_list(aTHX);
    for (uint64_t index = 0; index < info.trial_count; ++index) {
        heddle_trial_info trial = {.size = sizeof trial};
        check(aTHX_ heddle_choice_get_trial(choice, index, &trial));
        append(aTHX_ trials, write_fields(aTHX_ trial_fields, &trial));
    }
    SV* hash = write_fields(aTHX_ choice_fields, &info);
    set_field(aTHX_ hash, "trials", trials);
    return hash;
}

SV* take_choice(pTHX_ heddle_choice* choice) {
    SV* hash = write_choice(aTHX_ choice);
    heddle_choice_release(choice);
    return hash;
}

static SV* ask_selector(pTHX_ void* number, const char* callback, SV* first, SV* second) {
    return call_code(aTHX_(SV*) get_cv("Heddle::Selector::_answer", 0), sv_2mortal(newSVuv(PTR2UV(number))),
                     sv_2mortal(newSVpv(callback, 0)), first, second, NULL);
}

typedef struct {
    void* number;
    const heddle_choice_point* point;
    const heddle_candidate* const* candidates;
    uint64_t count;
    uint64_t* permitted;
    uint64_t* permitted_count;
} Selection;

static void call_select(pTHX_ void* context) {
    const Selection* selection = context;
    SV* candidates = new_list(aTHX);
    for (uint64_t index = 0; index < selection->count; ++index) {
        append(aTHX_ candidates, write_fields(aTHX_ candidate_fields, selection->candidates[index]));
    }
    SV* point = write_fields(aTHX_ point_fields, selection->point);
    AV* indices = as_list(ask_selector(aTHX_ selection->number, "select", point, candidates));
    const size_t count = length_of(aTHX_ indices);
    *selection->permitted_count = count < selection->count ? count : selection->count;
    for (size_t place = 0; place < *selection->permitted_count; ++place) {
        selection->permitted[place] = SvUV(item_of(aTHX_ indices, place));
    }
}

static int32_t select_candidates(void* number, const heddle_choice_point* point,
                                 const heddle_candidate* const* candidates, uint64_t count, uint64_t* permitted,
                                 uint64_t* permitted_count) {
    return run_errand(ERRAND_OF_CALL, NULL, call_select,
                      &(Selection){number, point, candidates, count, permitted, permitted_count}) != NULL;
}

typedef struct {
    void* number;
    const heddle_choice* choice;
} Report;

static void call_report(pTHX_ void* context) {
    const Report* report = context;
    ask_selector(aTHX_ report->number, "report", write_choice(aTHX_ report->choice), NULL);
}

static int32_t report_choice(void* number, const heddle_choice* choice) {
    return run_errand(ERRAND_OF_CALL, NULL, call_report, &(Report){number, choice}) != NULL;
}

static void call_tuning_progress(pTHX_ void* context) {
    const Progress* tuning = context;
    ask_selector(aTHX_ tuning->user, "progress", sv_2mortal(newSVpv(tuning->stage, 0)),
                 sv_2mortal(newSVnv(tuning->done)));
}

static int32_t report_tuning(void* number, const char* stage, double done) {
    return run_errand(ERRAND_OF_CALL, NULL, call_tuning_progress, &(Progress){number, stage, done}) != NULL;
}

void connect_selector(heddle_selector_options* options, UV number, bool selects, bool reports, bool shows_progress) {
    options->user = INT2PTR(void*, number);
    options->select = selects ? select_candidates : NULL;
    options->report = reports ? report_choice : NULL;
    options->progress = shows_progress ? report_tuning : NULL;
}
