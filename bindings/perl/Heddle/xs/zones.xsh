MODULE = Heddle    PACKAGE = Heddle::Zones

uint64_t
_simplify(SV* map, SV* progress, SV* given)
  CODE:
    OPTIONS(heddle_simplify_options, simplify, "simplify");
    options.progress = SvOK(progress) ? report_progress : NULL;
    options.progress_user = progress;
    Loans loans = {(Loan[1]){0}};
    heddle_array labels;
    required_array(aTHX_ &loans, map, HEDDLE_TYPE_INT32, true, &labels, "labels");
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_zones_simplify(&labels, &options, &RETVAL));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Statistics

mortal
_new(uint32_t zone_count, uint32_t bands)
  CODE:
    GIVE_HANDLE(statistics, heddle_statistics_create(zone_count, bands, &result));
  OUTPUT:
    RETVAL

void
_add(heddle_statistics* self, AV* layers, SV* weights, SV* zones, SV* cell_areas)
  CODE:
    Loans loans;
    const heddle_stack* chunk = read_stack(aTHX_ &loans, 2, layers, weights);
    heddle_array labels;
    heddle_array areas = {0};
    required_array(aTHX_ &loans, zones, HEDDLE_TYPE_INT32, false, &labels, "labels");
    optional_array(aTHX_ &loans, cell_areas, HEDDLE_TYPE_FLOAT64, false, &areas, "areas");
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_statistics_add(self, chunk, &labels, &areas));

mortal
_table(heddle_statistics* self)
  CODE:
    GIVE_FIELDS(heddle_statistics_info, statistics, heddle_statistics_get_info(self, &result));
    const uint64_t values = (uint64_t)result.count * result.bands;
    set_numbers(aTHX_ RETVAL, "counts", result.counts, HEDDLE_TYPE_UINT64, result.count);
    set_numbers(aTHX_ RETVAL, "areas", result.areas, HEDDLE_TYPE_FLOAT64, result.count);
    set_numbers(aTHX_ RETVAL, "means", result.means, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ RETVAL, "deviations", result.deviations, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ RETVAL, "minima", result.minima, HEDDLE_TYPE_FLOAT64, values);
    set_numbers(aTHX_ RETVAL, "maxima", result.maxima, HEDDLE_TYPE_FLOAT64, values);
  OUTPUT:
    RETVAL
