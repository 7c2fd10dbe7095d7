MODULE = Heddle    PACKAGE = Heddle::BuiltIns

double
_dot(optional_queue on, SV* first, SV* second, SV* where)
  CODE:
    Loans loans = {(Loan[2]){0}};
    heddle_array x;
    heddle_array y;
    required_array(aTHX_ &loans, first, HEDDLE_TYPE_FLOAT64, false, &x, "dot");
    required_array(aTHX_ &loans, second, HEDDLE_TYPE_FLOAT64, false, &y, "dot");
    heddle_placement placement = {.size = sizeof placement};
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_dot(on, &x, &y, &RETVAL, &placement));
    tell_placement(aTHX_ where, &placement);
  OUTPUT:
    RETVAL

double
_reduce(optional_queue on, SV* name, SV* values, SV* mask, SV* given, SV* where)
  CODE:
    static const char* const reductions[] = {"", "sum", "min", "max", "count", NULL};
    const heddle_reduction reduction = required_name(aTHX_ name, reductions, "a reduction");
    Loans loans = {(Loan[2]){0}};
    heddle_cells cells;
    read_cells(aTHX_ &loans, values, mask, given, &cells, reductions[reduction]);
    heddle_placement placement = {.size = sizeof placement};
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_reduce(on, reduction, &cells, &RETVAL, &placement));
    tell_placement(aTHX_ where, &placement);
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Stack

# Reads the bands and the layout as a call will, since Perl's code has to reckon with them before then.
mortal
_shape(SV* given)
  CODE:
    OPTIONS(heddle_layer, layer, "a layer");
    RETVAL = write_fields(aTHX_ layer_shape_fields, &options);
  OUTPUT:
    RETVAL
