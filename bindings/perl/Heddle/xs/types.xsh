# Not in a file named typemap, whose path MakeMaker garbles if it has letters outside ASCII.

TYPEMAP: <<END
heddle_device *     T_HANDLE
heddle_queue *      T_HANDLE
heddle_event *      T_HANDLE
heddle_buffer *     T_HANDLE
heddle_module *     T_HANDLE
heddle_kernel *     T_HANDLE
heddle_tunable *    T_HANDLE
heddle_partition *  T_HANDLE
heddle_trace *      T_HANDLE
heddle_monitor *    T_HANDLE
heddle_clusters *   T_HANDLE
heddle_statistics * T_HANDLE
Scenarios *         T_HANDLE
optional_device     T_OPTIONAL_HANDLE
optional_queue      T_OPTIONAL_HANDLE
optional_selector   T_OPTIONAL_HANDLE
heddle_type         T_IV
uint32_t            T_COUNT32
uint64_t            T_COUNT
text                T_TEXT
Bytes               T_BYTES
mortal              T_MORTAL

INPUT
T_HANDLE
    $var = required_handle(aTHX_ $arg, &${\ lc($type =~ s/^heddle_|\W//gr)}_class, \"$var\")->native
T_OPTIONAL_HANDLE
    $var = SvOK($arg) ? required_handle(aTHX_ $arg, &${\ ($type =~ s/^optional_//r)}_class, \"$var\")->native : NULL
T_COUNT32
    SvGETMAGIC($arg);
    required_number(aTHX_ $arg, HEDDLE_TYPE_UINT32, &$var, \"$var\");
T_COUNT
    $var = required_count(aTHX_ sv_mortalcopy_flags($arg, SV_GMAGIC | SV_NOSTEAL), \"$var\")
T_TEXT
    $var = required_text(aTHX_ sv_mortalcopy_flags($arg, SV_GMAGIC | SV_NOSTEAL), \"$var\")
T_BYTES
    $var = required_bytes(aTHX_ sv_mortalcopy_flags($arg, SV_GMAGIC | SV_NOSTEAL), \"$var\")

OUTPUT
T_COUNT32
    sv_setuv($arg, $var);
T_COUNT
    sv_setuv($arg, $var);
T_MORTAL
    sv_setsv_flags($arg, $var, SV_NOSTEAL);
END
