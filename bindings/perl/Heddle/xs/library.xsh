MODULE = Heddle    PACKAGE = Heddle

const char*
native_version(...)
  CODE:
    RETVAL = heddle_version();
  OUTPUT:
    RETVAL

uint32_t
gpu_count(...)
  CODE:
    check(aTHX_ heddle_gpu_count(&RETVAL));
  OUTPUT:
    RETVAL

uint32_t
cores_per_unit(text architecture)
  CODE:
    RETVAL = heddle_cores_per_unit(architecture);
  OUTPUT:
    RETVAL

uint32_t
size_class(uint64_t n)
  CODE:
    RETVAL = heddle_size_class(n);
  OUTPUT:
    RETVAL

mortal
_diagnose()
  CODE:
    GIVE_TEXT(heddle_diagnose(&result));
  OUTPUT:
    RETVAL

mortal
_nvrtc_wheels(uint32_t cuda_version)
  CODE:
    GIVE_TEXT(heddle_nvrtc_wheels(cuda_version, &result));
  OUTPUT:
    RETVAL

mortal
_compile_host_code(text source, text object, SV* given)
  CODE:
    OPTIONS(heddle_compile_options, compile, "compile_host_code");
    GIVE_TEXT(heddle_compile_host_code(source, object, &options, &result));
  OUTPUT:
    RETVAL
