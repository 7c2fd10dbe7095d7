MODULE = Heddle    PACKAGE = Heddle::Packed

void
_types()
  PPCODE:
    for (heddle_type type = HEDDLE_TYPE_INT8; type <= HEDDLE_TYPE_STRUCT; ++type) {
        mXPUSHs(newSVpv(heddle_type_name(type), 0));
        SV* facts = new_list(aTHX);
        append(aTHX_ facts, sv_2mortal(newSViv(type)));
        append(aTHX_ facts, sv_2mortal(newSVuv(heddle_type_size(type))));
        XPUSHs(facts);
    }

mortal
_new_string(uint64_t size)
  CODE:
    RETVAL = sv_2mortal(newRV_inc(new_bytes(aTHX_ size, HEDDLE_TYPE_UINT8)));
  OUTPUT:
    RETVAL

# Perl then never frees its memory, not even when its thread ends.
void
_abandon(SV* string)
  CODE:
    if (SvPOK(string) && !SvIsCOW(string)) {
        SvLEN_set(string, 0);
    }

void
_pack(AV* list, heddle_type type, text what)
  CODE:
    const Packing packing = pack_list(aTHX_ list, type);
    if (packing.bytes == NULL) {
        refuse(aTHX_ "Cannot use %s. %s", what, SvPVX(packing.problem));
    }
    ST(0) = sv_2mortal(newRV_inc(packing.bytes));
    ST(1) = sv_2mortal(newSVuv(packing.undefined));
    XSRETURN(2);

mortal
to_array(SV* self)
  CODE:
    Loans loans = {(Loan[1]){0}};
    heddle_array array;
    required_array(aTHX_ &loans, self, HEDDLE_TYPE_NONE, false, &array, "to_array");
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, HEDDLE_OK);
    RETVAL = new_list(aTHX);
    av_extend((AV*)SvRV(RETVAL), (SSize_t)array.count);
    unpack_into(aTHX_ (AV*)SvRV(RETVAL), &array, NULL);
  OUTPUT:
    RETVAL

void
_convert(SV* source, SV* destination, heddle_type list_type)
  CODE:
    Loans loans = {(Loan[2]){0}};
    heddle_array from;
    heddle_array to;
    required_array(aTHX_ &loans, source, list_type, false, &from, "the source");
    required_array(aTHX_ &loans, destination, list_type, true, &to, "the destination");
    settle(aTHX_ &loans);
    /* This also serves structs, and keeps a NaN's bits. */
    const size_t size = from.buffer == NULL ? SvCUR(loans.items[0].bytes) : 0;
    const bool is_copy =
        loans.count == 2 && from.type == to.type && size == SvCUR(loans.items[1].bytes) && to.flags == 0;
    if (is_copy) {
        memmove(to.host, from.host, size);
    }
    give_back(aTHX_ &loans, is_copy ? HEDDLE_OK : heddle_array_convert(&from, &to));

MODULE = Heddle    PACKAGE = Heddle::Buffer

mortal
_new(heddle_queue* queue, heddle_type type, uint64_t element_size, uint64_t count)
  CODE:
    GIVE_HANDLE(buffer, heddle_buffer_create(queue, type, element_size, count, &result));
  OUTPUT:
    RETVAL

mortal
_wrap(heddle_queue* queue, heddle_type type, uint64_t element_size, uint64_t count, uint64_t address)
  CODE:
    GIVE_HANDLE(buffer, heddle_buffer_wrap(queue, type, element_size, count, address, &result));
  OUTPUT:
    RETVAL

mortal
view(heddle_buffer* self, uint64_t first, uint64_t count)
  CODE:
    GIVE_HANDLE(buffer, heddle_buffer_view(self, first, count, &result));
  OUTPUT:
    RETVAL

mortal
info(heddle_buffer* self)
  CODE:
    GIVE_FIELDS(heddle_buffer_info, buffer, heddle_buffer_get_info(self, &result));
  OUTPUT:
    RETVAL

mortal
queue(heddle_buffer* self)
  CODE:
    GIVE_HANDLE(queue, heddle_buffer_get_queue(self, &result));
  OUTPUT:
    RETVAL

void
_upload(heddle_buffer* self, SV* host)
  ALIAS:
    _download = 1
  CODE:
    heddle_buffer_info info = {.size = sizeof info};
    check(aTHX_ heddle_buffer_get_info(self, &info));
    Loans loans = {(Loan[1]){0}};
    heddle_array array;
    required_array(aTHX_ &loans, host, info.type, ix == 1, &array, ix == 1 ? "a download" : "an upload");
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, (ix == 1 ? heddle_buffer_download : heddle_buffer_upload)(self, &array));

void
fill(heddle_buffer* self, SV* given)
  CODE:
    heddle_buffer_info info = {.size = sizeof info};
    check(aTHX_ heddle_buffer_get_info(self, &info));
    Loans loans = {(Loan[1]){0}};
    heddle_value value;
    read_argument(aTHX_ &loans, given, &(heddle_parameter_info){.type = info.type, .lanes = 1}, &value);
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_buffer_fill(self, &value));
