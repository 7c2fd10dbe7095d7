/* An object is a hash whose magic owns a native handle. Magic, unlike DESTROY, runs once in any order of destruction,
 * is told when a thread clones it, and is not forged by a deep copy. */
#include "binding.h"
#include "scenarios.h"

#define HANDLE_CLASS(name, package, release)   \
    static void release_##name(void* native) { \
        release(native);                       \
    }                                          \
    const HandleClass name##_class = {"Heddle::" package, release_##name}

HANDLE_CLASS(device, "Device", heddle_device_release);
HANDLE_CLASS(queue, "Queue", heddle_queue_release);
HANDLE_CLASS(event, "Event", heddle_event_release);
HANDLE_CLASS(buffer, "Buffer", heddle_buffer_release);
HANDLE_CLASS(module, "Module", heddle_module_release);
HANDLE_CLASS(kernel, "Kernel", heddle_kernel_release);
HANDLE_CLASS(selector, "Selector", heddle_selector_release);
HANDLE_CLASS(tunable, "Tunable", heddle_tunable_release);
HANDLE_CLASS(partition, "Partition", heddle_partition_release);
HANDLE_CLASS(scenarios, "Scenarios", free_scenarios);
HANDLE_CLASS(trace, "Trace", heddle_trace_release);
HANDLE_CLASS(monitor, "Monitor", heddle_monitor_release);
HANDLE_CLASS(clusters, "Clusters", heddle_clusters_release);
HANDLE_CLASS(feed, "Feed", free);
HANDLE_CLASS(statistics, "Statistics", heddle_statistics_release);

static int disown(pTHX_ SV* object, MAGIC* magic) {
    PERL_UNUSED_CONTEXT;
    PERL_UNUSED_ARG(object);
    Handle* handle = (Handle*)magic->mg_ptr;
    if (--handle->owners == 0) {
        handle->class->release(handle->native);
        PerlMemShared_free(handle->parameters);
        PerlMemShared_free(handle);
    }
    return 0;
}

static int share(pTHX_ MAGIC* magic, CLONE_PARAMS* parameters) {
    PERL_UNUSED_CONTEXT;
    PERL_UNUSED_ARG(parameters);
    ++((Handle*)magic->mg_ptr)->owners;
    return 0;
}

static const MGVTBL ownership = {.svt_free = disown, .svt_dup = share};

static void* allocate_shared(size_t count, size_t size) {
    void* memory = PerlMemShared_calloc(count, size);
    if (memory == NULL) {
        Perl_croak_nocontext("Out of memory");
    }
    return memory;
}

SV* wrap(pTHX_ const HandleClass* class, void* native) {
    Handle* handle = allocate_shared(1, sizeof *handle);
    *handle = (Handle){.class = class, .native = native, .owners = 1};
    SV* hash = (SV*)newHV();
    sv_magicext(hash, NULL, PERL_MAGIC_ext, &ownership, (const char*)handle, 0)->mg_flags |= MGf_DUP;
    return sv_bless(sv_2mortal(newRV_noinc(hash)), gv_stashpv(class->package, GV_ADD));
}

SV* wrap_kernel(pTHX_ heddle_kernel* kernel) {
    SV* object = wrap(aTHX_ & kernel_class, kernel);
    Handle* handle = find_handle(aTHX_ object, &kernel_class);
    heddle_kernel_info info = {.size = sizeof info};
    check(aTHX_ heddle_kernel_get_info(kernel, &info));
    handle->parameters = allocate_shared(info.parameter_count + 1, sizeof *handle->parameters);
    for (; handle->parameter_count < info.parameter_count; ++handle->parameter_count) {
        heddle_parameter_info* parameter = &handle->parameters[handle->parameter_count];
        parameter->size = sizeof *parameter;
        check(aTHX_ heddle_kernel_get_parameter(kernel, handle->parameter_count, parameter));
    }
    return object;
}

Handle* find_handle(pTHX_ SV* object, const HandleClass* class) {
    PERL_UNUSED_CONTEXT;
    if (!SvROK(object) || SvTYPE(SvRV(object)) != SVt_PVHV) {
        return NULL;
    }
    const MAGIC* magic = mg_findext(SvRV(object), PERL_MAGIC_ext, &ownership);
    Handle* handle = magic == NULL ? NULL : (Handle*)magic->mg_ptr;
    return handle != NULL && handle->class == class ? handle : NULL;
}

Handle* required_handle(pTHX_ SV* object, const HandleClass* class, const char* what) {
    SvGETMAGIC(object);
    Handle* handle = find_handle(aTHX_ object, class);
    if (handle == NULL) {
        refuse(aTHX_ "Expected a %s that Heddle made for %s, but received %s.", class->package, what,
               describe(aTHX_ object));
    }
    return handle;
}
