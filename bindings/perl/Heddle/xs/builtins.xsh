MODULE = Heddle    PACKAGE = Heddle::BuiltIns

# Each gives its result, and its placement.

void
_dot(optional_queue on, SV* first, SV* second)
  CODE:
    Loans loans = {(Loan[2]){0}};
    heddle_array x;
    heddle_array y;
    required_array(aTHX_ &loans, first, HEDDLE_TYPE_FLOAT64, false, &x, "dot");
    required_array(aTHX_ &loans, second, HEDDLE_TYPE_FLOAT64, false, &y, "dot");
    heddle_placement placement = {.size = sizeof placement};
    double result = 0;
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_dot(on, &x, &y, &result, &placement));
    ST(0) = sv_2mortal(newSVnv(result));
    ST(1) = write_fields(aTHX_ placement_fields, &placement);
    XSRETURN(2);

void
_reduce(optional_queue on, SV* name, SV* values, SV* mask, SV* given)
  CODE:
    static const char* const reductions[] = {"", "sum", "min", "max", "count", NULL};
    const heddle_reduction reduction = required_name(aTHX_ name, reductions, "a reduction");
    Loans loans = {(Loan[2]){0}};
    heddle_cells cells;
    read_cells(aTHX_ &loans, values, mask, given, &cells, reductions[reduction]);
    heddle_placement placement = {.size = sizeof placement};
    double result = 0;
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_reduce(on, reduction, &cells, &result, &placement));
    ST(0) = sv_2mortal(newSVnv(result));
    ST(1) = write_fields(aTHX_ placement_fields, &placement);
    XSRETURN(2);

void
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
    ST(0) = take_clusters(aTHX_ clusters);
    ST(1) = write_fields(aTHX_ placement_fields, &placement);
    XSRETURN(2);
