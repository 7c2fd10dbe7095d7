MODULE = Heddle    PACKAGE = Heddle::Device

mortal
_open(text name, bool for_checking)
  CODE:
    GIVE_HANDLE(device, (for_checking ? heddle_device_open_for_checking : heddle_device_open)(name, &result));
  OUTPUT:
    RETVAL

mortal
info(heddle_device* self)
  CODE:
    GIVE_FIELDS(heddle_device_info, device, heddle_device_get_info(self, &result));
  OUTPUT:
    RETVAL

void
trim(heddle_device* self)
  CODE:
    check(aTHX_ heddle_device_trim(self));

mortal
queue(heddle_device* self)
  CODE:
    GIVE_HANDLE(queue, heddle_device_get_queue(self, &result));
  OUTPUT:
    RETVAL

mortal
_new_queue(heddle_device* self, SV* given)
  CODE:
    OPTIONS(heddle_queue_options, queue, "new_queue");
    GIVE_HANDLE(queue, heddle_queue_create(self, &options, &result));
  OUTPUT:
    RETVAL

mortal
wrap_stream(heddle_device* self, uint64_t stream)
  CODE:
    GIVE_HANDLE(queue, heddle_queue_wrap(self, INT2PTR(void*, stream), &result));
  OUTPUT:
    RETVAL

mortal
_groups(heddle_device* self, bool finest)
  CODE:
    GIVE_FIELDS(heddle_groups_info, groups, heddle_device_get_groups(self, finest, &result));
  OUTPUT:
    RETVAL

mortal
_split(heddle_device* self, SV* given)
  CODE:
    OPTIONS(heddle_split_options, split, "split");
    heddle_partition** partitions = scratch(aTHX_ options.count, sizeof *partitions);
    check(aTHX_ heddle_device_split(self, &options, partitions));
    RETVAL = new_list(aTHX);
    for (uint64_t index = 0; index < options.count; ++index) {
        append(aTHX_ RETVAL, wrap(aTHX_ &partition_class, partitions[index]));
    }
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Partition

mortal
info(heddle_partition* self)
  CODE:
    GIVE_FIELDS(heddle_partition_info, partition, heddle_partition_get_info(self, &result));
    SV* cpus = new_list(aTHX);
    for (uint32_t index = 0; result.cpus != NULL && index < result.units; ++index) {
        append(aTHX_ cpus, sv_2mortal(newSVuv(result.cpus[index])));
    }
    set_field(aTHX_ RETVAL, "cpus", cpus);
  OUTPUT:
    RETVAL

mortal
new_queue(heddle_partition* self)
  CODE:
    GIVE_HANDLE(queue, heddle_partition_create_queue(self, &result));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Queue

mortal
device(heddle_queue* self)
  CODE:
    GIVE_HANDLE(device, heddle_queue_get_device(self, &result));
  OUTPUT:
    RETVAL

uint32_t
units(heddle_queue* self)
  CODE:
    check(aTHX_ heddle_queue_get_units(self, &RETVAL));
  OUTPUT:
    RETVAL

void
wait(heddle_queue* self)
  CODE:
    check(aTHX_ heddle_queue_wait(self));

mortal
record(heddle_queue* self)
  CODE:
    GIVE_HANDLE(event, heddle_queue_record(self, &result));
  OUTPUT:
    RETVAL

void
after(heddle_queue* self, heddle_event* event)
  CODE:
    check(aTHX_ heddle_queue_after(self, event));

mortal
cuda_handles(heddle_queue* self)
  CODE:
    GIVE_FIELDS(heddle_cuda_handles, cuda, heddle_queue_get_cuda_handles(self, &result));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Event

void
wait(heddle_event* self)
  CODE:
    check(aTHX_ heddle_event_wait(self));

bool
is_done(heddle_event* self)
  CODE:
    int32_t done = 0;
    check(aTHX_ heddle_event_is_done(self, &done));
    RETVAL = done != 0;
  OUTPUT:
    RETVAL

double
ms_since(heddle_event* self, heddle_event* start)
  CODE:
    check(aTHX_ heddle_event_elapsed_ms(start, self, &RETVAL));
  OUTPUT:
    RETVAL
