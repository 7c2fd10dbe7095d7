MODULE = Heddle    PACKAGE = Heddle::Scenarios

mortal
_new(heddle_device* device, SV* progress, SV* given)
  CODE:
    OPTIONS(heddle_scenarios_options, scenarios, "scenarios");
    options.progress = SvOK(progress) ? report_progress : NULL;
    options.progress_user = SvOK(progress) ? SvRV(progress) : NULL;
    Scenarios* scenarios = new_scenarios();
    RETVAL = wrap(aTHX_ &scenarios_class, scenarios);
    check(aTHX_ heddle_scenarios_create(device, &options, &scenarios->native));
  OUTPUT:
    RETVAL

void
DESTROY(SV* self)
  CODE:
    const Handle* handle = find_handle(aTHX_ self, &scenarios_class);
    if (handle != NULL) {
        close_scenarios(handle->native);
        take_thrown(aTHX_ &((Scenarios*)handle->native)->turn);
    }

mortal
_add_workload(Scenarios* self, SV* run, SV* given)
  CODE:
    check_owner(aTHX_ self, "add_workload");
    OPTIONS(heddle_workload, workload, "a workload");
    if (SvOK(run)) {
        FrameCode* code = malloc(sizeof *code);
        if (code == NULL) {
            croak("Out of memory");
        }
        *code = (FrameCode){&self->turn, SvRV(run)};
        options.run = run_frame_code;
        options.user = code;
        options.release_user = free;
    }
    GIVE_HANDLE(queue, heddle_scenarios_add_workload(self->native, &options, &result));
  OUTPUT:
    RETVAL

void
_add(Scenarios* self, SV* given)
  CODE:
    check_caller(aTHX_ self, "add");
    OPTIONS(heddle_scenario, scenario, "a scenario");
    check(aTHX_ heddle_scenarios_add(self->native, &options));

void
_prepare(Scenarios* self)
  CODE:
    check_owner(aTHX_ self, "prepare");
    begin_waiting(self);
    end_waiting(aTHX_ self, heddle_scenarios_prepare(self->native));

void
_switch_to(Scenarios* self, text scenario)
  CODE:
    check_caller(aTHX_ self, "switch_to");
    begin_waiting(self);
    end_waiting(aTHX_ self, heddle_scenarios_switch(self->native, scenario));

bool
_run_frame(Scenarios* self, text workload, SV* run)
  CODE:
    check_caller(aTHX_ self, "run_frame");
    int32_t has_run = 0;
    begin_waiting(self);
    end_waiting(aTHX_ self, heddle_scenarios_run_frame(self->native, workload, SvOK(run) ? run_frame_code : NULL,
                                                       &(FrameCode){NULL, run}, &has_run));
    RETVAL = has_run != 0;
  OUTPUT:
    RETVAL

void
_start(Scenarios* self)
  CODE:
    check_owner(aTHX_ self, "start");
    begin_waiting(self);
    const heddle_status status = heddle_scenarios_start(self->native);
    self->is_started |= status == HEDDLE_OK;
    end_waiting(aTHX_ self, status);

# A signal cuts the sleep short.
void
_serve(Scenarios* self, uint32_t microseconds)
  CODE:
    check_owner(aTHX_ self, "run_for");
    begin_waiting(self);
    usleep(microseconds);
    end_waiting(aTHX_ self, HEDDLE_OK);

void
_stop(Scenarios* self)
  CODE:
    check_owner(aTHX_ self, "stop");
    begin_waiting(self);
    const heddle_status status = heddle_scenarios_stop(self->native);
    self->is_started = false;
    end_waiting(aTHX_ self, status);

mortal
statistics(Scenarios* self, text workload)
  CODE:
    check_process(aTHX_ self, "statistics");
    heddle_workload_info info = {.size = sizeof info};
    check(aTHX_ heddle_scenarios_get_workload(self->native, workload, &info));
    SV* curve = new_list(aTHX);
    for (uint64_t index = 0; index < info.curve_count; ++index) {
        append(aTHX_ curve, write_fields(aTHX_ curve_fields, &info.curve[index]));
    }
    RETVAL = write_fields(aTHX_ latency_fields, &info.latency);
    set_field(aTHX_ RETVAL, "curve", curve);
  OUTPUT:
    RETVAL

mortal
assignment(Scenarios* self, text scenario, text workload)
  CODE:
    check_process(aTHX_ self, "assignment");
    GIVE_FIELDS(heddle_assignment_info, assignment,
                heddle_scenarios_get_assignment(self->native, scenario, workload, &result));
  OUTPUT:
    RETVAL
