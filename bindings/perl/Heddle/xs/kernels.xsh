MODULE = Heddle    PACKAGE = Heddle::Module

mortal
_compile(optional_device device, text source, bool is_file, SV* given)
  CODE:
    OPTIONS(heddle_compile_options, compile, "compile");
    GIVE_HANDLE(module, (is_file ? heddle_compile_file : heddle_compile)(device, source, &options, &result));
  OUTPUT:
    RETVAL

mortal
info(heddle_module* self)
  CODE:
    GIVE_FIELDS(heddle_module_info, module, heddle_module_get_info(self, &result));
  OUTPUT:
    RETVAL

mortal
_kernel(heddle_module* self, text name)
  CODE:
    heddle_kernel* kernel = NULL;
    check(aTHX_ heddle_module_get_kernel(self, name, &kernel));
    RETVAL = wrap_kernel(aTHX_ kernel);
  OUTPUT:
    RETVAL

mortal
_kernel_at(heddle_module* self, uint64_t index)
  CODE:
    heddle_kernel* kernel = NULL;
    check(aTHX_ heddle_module_get_kernel_at(self, index, &kernel));
    RETVAL = wrap_kernel(aTHX_ kernel);
  OUTPUT:
    RETVAL

mortal
variable(heddle_module* self, text name)
  CODE:
    GIVE_HANDLE(buffer, heddle_module_get_variable(self, name, &result));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Kernel

mortal
info(SV* self)
  CODE:
    const Handle* kernel = required_handle(aTHX_ self, &kernel_class, "self");
    GIVE_FIELDS(heddle_kernel_info, kernel, heddle_kernel_get_info(kernel->native, &result));
    SV* parameters = new_list(aTHX);
    for (size_t index = 0; index < kernel->parameter_count; ++index) {
        append(aTHX_ parameters, write_fields(aTHX_ parameter_fields, &kernel->parameters[index]));
    }
    set_field(aTHX_ RETVAL, "parameters", parameters);
  OUTPUT:
    RETVAL

void
launch(SV* self, ...)
  ALIAS:
    prepare = HEDDLE_LAUNCH_PREPARE
    _enqueue = HEDDLE_LAUNCH_ASYNC
  CODE:
    launch(aTHX_ required_handle(aTHX_ self, &kernel_class, "self"), NULL, items > 1 ? ST(1) : &PL_sv_undef,
           (uint32_t)ix, &ST(2), items > 1 ? (size_t)items - 2 : 0, NULL);
