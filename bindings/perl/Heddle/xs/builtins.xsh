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

mortal
_kmeans(optional_queue on, SV* values, SV* mask, SV* about_cells, SV* labels, SV* progress, SV* given)
  CODE:
    OPTIONS(heddle_kmeans_options, kmeans, "kmeans");
    Loans loans = {(Loan[3]){0}};
    heddle_cells cells;
    read_cells(aTHX_ &loans, values, mask, about_cells, &cells, "kmeans");
    if (SvOK(labels)) {
        required_array(aTHX_ &loans, labels, HEDDLE_TYPE_INT32, true, &options.labels, "labels");
    }
    options.progress = SvOK(progress) ? report_progress : NULL;
    options.progress_user = progress;
    heddle_placement placement = {.size = sizeof placement};
    heddle_clusters* clusters = NULL;
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_kmeans(on, &cells, &options, &clusters, &placement));
    RETVAL = take_clusters(aTHX_ clusters);
    set_field(aTHX_ RETVAL, "placement", write_fields(aTHX_ placement_fields, &placement));
  OUTPUT:
    RETVAL
