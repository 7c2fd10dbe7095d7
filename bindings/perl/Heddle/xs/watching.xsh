MODULE = Heddle    PACKAGE = Heddle::Trace

mortal
start(SV* class)
  CODE:
    PERL_UNUSED_VAR(class);
    GIVE_HANDLE(trace, heddle_trace_start(&result));
  OUTPUT:
    RETVAL

void
stop(heddle_trace* self)
  CODE:
    check(aTHX_ heddle_trace_stop(self));

mortal
info(heddle_trace* self)
  CODE:
    GIVE_FIELDS(heddle_trace_info, trace, heddle_trace_get_info(self, &result));
  OUTPUT:
    RETVAL

mortal
_record(heddle_trace* self, uint64_t index)
  CODE:
    GIVE_FIELDS(heddle_trace_record, record, heddle_trace_get_record(self, index, &result));
  OUTPUT:
    RETVAL

void
write(heddle_trace* self, text path)
  CODE:
    check(aTHX_ heddle_trace_write(self, path));

MODULE = Heddle    PACKAGE = Heddle::Device

mortal
monitor(heddle_device* self)
  CODE:
    GIVE_HANDLE(monitor, heddle_monitor_create(self, &result));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Monitor

mortal
sample(heddle_monitor* self)
  CODE:
    GIVE_FIELDS(heddle_load, load, heddle_monitor_sample(self, &result));
  OUTPUT:
    RETVAL
