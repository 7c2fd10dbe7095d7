MODULE = Heddle    PACKAGE = Heddle::Selector

mortal
_new(SV* given, UV number, bool selects, bool reports, bool shows_progress)
  CODE:
    OPTIONS(heddle_selector_options, selector, "a selector");
    connect_selector(&options, number, selects, reports, shows_progress);
    GIVE_HANDLE(selector, heddle_selector_create(&options, &result));
  OUTPUT:
    RETVAL

# Unlike a variable of Perl's, this is one count for all threads.
UV
_next_number()
  CODE:
    static _Atomic UV count;
    RETVAL = ++count;
  OUTPUT:
    RETVAL

void
_use(optional_selector selector)
  CODE:
    check(aTHX_ heddle_use_selector(selector));

MODULE = Heddle    PACKAGE = Heddle::Choose

mortal
_choose(SV* given_point, AV* given_candidates, SV* run, AV* given_outputs, SV* given)
  CODE:
    OPTIONS(heddle_choose_options, choose, "choose");
    heddle_choice_point point = {.size = sizeof point};
    read_fields(aTHX_ given_point, point_fields, &point, "a choice point");
    const size_t count = length_of(aTHX_ given_candidates);
    const heddle_candidate** candidates = scratch(aTHX_ count, sizeof *candidates);
    for (size_t index = 0; index < count; ++index) {
        heddle_candidate* candidate = scratch(aTHX_ 1, sizeof *candidate);
        candidate->size = sizeof *candidate;
        read_fields(aTHX_ item_of(aTHX_ given_candidates, index), candidate_fields, candidate, "a candidate");
        candidates[index] = candidate;
    }
    options.output_count = length_of(aTHX_ given_outputs);
    heddle_array* outputs = scratch(aTHX_ options.output_count, sizeof *outputs);
    Loans loans = {scratch(aTHX_ options.output_count, sizeof(Loan))};
    for (size_t index = 0; index < options.output_count; ++index) {
        required_array(aTHX_ &loans, item_of(aTHX_ given_outputs, index), HEDDLE_TYPE_NONE, true, &outputs[index],
                       "an output");
    }
    options.outputs = outputs;
    options.run = SvOK(run) ? run_candidate : NULL;
    options.user = run;
    /* The host outputs are private copies, which `run` must be able to write. */
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, HEDDLE_OK);
    heddle_choice* choice = NULL;
    check(aTHX_ heddle_choose(&point, candidates, count, &options, &choice));
    RETVAL = take_choice(aTHX_ choice);
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Tunable

mortal
_new(heddle_device* device, text source, bool is_file, AV* pairs, SV* compiling, SV* given)
  CODE:
    OPTIONS(heddle_tunable_options, tunable, "tunable");
    heddle_compile_options compile = {.size = sizeof compile};
    read_fields(aTHX_ compiling, compile_fields, &compile, "compile");
    options.compile = &compile;
    options.parameter_count = length_of(aTHX_ pairs) / 2;
    heddle_tunable_parameter* parameters = scratch(aTHX_ options.parameter_count, sizeof *parameters);
    for (size_t index = 0; index < options.parameter_count; ++index) {
        heddle_tunable_parameter* parameter = &parameters[index];
        parameter->name = required_text(aTHX_ item_of(aTHX_ pairs, 2 * index), "a parameter's name");
        parameter->values =
            required_texts(aTHX_ item_of(aTHX_ pairs, 2 * index + 1), &parameter->value_count, parameter->name);
    }
    options.parameters = parameters;
    GIVE_HANDLE(tunable,
                (is_file ? heddle_tunable_create_from_file : heddle_tunable_create)(device, source, &options, &result));
  OUTPUT:
    RETVAL

mortal
_sample(heddle_tunable* self)
  CODE:
    heddle_kernel* kernel = NULL;
    check(aTHX_ heddle_tunable_get_sample(self, &kernel));
    RETVAL = wrap_kernel(aTHX_ kernel);
  OUTPUT:
    RETVAL

mortal
_sample_module(heddle_tunable* self)
  CODE:
    GIVE_HANDLE(module, heddle_tunable_get_sample_module(self, &result));
  OUTPUT:
    RETVAL

void
_set_variable(heddle_tunable* self, text name, SV* contents)
  CODE:
    Loans loans = {(Loan[1]){0}};
    heddle_array array;
    required_array(aTHX_ &loans, contents, HEDDLE_TYPE_NONE, false, &array, name);
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_tunable_set_variable(self, name, &array));

mortal
_launch(heddle_tunable* self, SV* sample, SV* shape, ...)
  ALIAS:
    _prepare = HEDDLE_LAUNCH_PREPARE
    _enqueue = HEDDLE_LAUNCH_ASYNC
  CODE:
    heddle_choice* choice = NULL;
    launch(aTHX_ find_handle(aTHX_ sample, &kernel_class), self, shape, (uint32_t)ix, &ST(3), (size_t)items - 3,
           GIMME_V == G_VOID ? NULL : &choice);
    RETVAL = choice == NULL ? &PL_sv_undef : take_choice(aTHX_ choice);
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Plan

mortal
_read(text path)
  CODE:
    GIVE_TEXT(heddle_plan_read(path, &result));
  OUTPUT:
    RETVAL

mortal
_diff(text first, text second)
  CODE:
    GIVE_TEXT(heddle_plan_diff(first, second, &result));
  OUTPUT:
    RETVAL

void
_merge(SV* inputs, text output, SV* on_conflict)
  CODE:
    static const char* const rules[] = {"refuse", "keep_first", "keep_last", NULL};
    uint64_t count = 0;
    const char* const* paths = required_texts(aTHX_ inputs, &count, "the plans to merge");
    check(aTHX_ heddle_plan_merge(paths, count, output, required_name(aTHX_ on_conflict, rules, "on_conflict")));
