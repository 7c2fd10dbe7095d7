MODULE = Heddle    PACKAGE = Heddle::KMeans

mortal
_on_band(optional_queue on, SV* progress, SV* values, SV* mask, SV* about_cells, SV* labels, SV* given)
  CODE:
    Loans loans = {(Loan[3]){0}};
    heddle_cells cells;
    read_cells(aTHX_ &loans, values, mask, about_cells, &cells, "kmeans");
    Fit fit;
    begin_fit(aTHX_ &loans, &fit, labels, progress, given, "kmeans");
    RETVAL = end_fit(aTHX_ &loans, &fit, heddle_kmeans(on, &cells, &fit.options, &fit.clusters, &fit.placement));
  OUTPUT:
    RETVAL

mortal
_on_stack(optional_queue on, SV* progress, AV* layers, SV* weights, SV* labels, SV* given)
  CODE:
    Loans loans;
    const heddle_stack* stack = read_stack(aTHX_ &loans, 1, layers, weights);
    Fit fit;
    begin_fit(aTHX_ &loans, &fit, labels, progress, given, "kmeans");
    RETVAL = end_fit(aTHX_ &loans, &fit, heddle_kmeans_stack(on, stack, &fit.options, &fit.clusters, &fit.placement));
  OUTPUT:
    RETVAL

mortal
_on_chunks(optional_queue on, SV* progress, AV* layers, SV* weights, uint64_t cell_count, SV* add_all, SV* given)
  CODE:
    Loans loans;
    const heddle_stack* like = read_stack(aTHX_ &loans, 0, layers, weights);
    Fit fit;
    begin_fit(aTHX_ &loans, &fit, &PL_sv_undef, progress, given, "kmeans_chunks");
    FeedCode code = {add_all};
    const heddle_status status =
        heddle_kmeans_chunks(on, like, cell_count, run_feed_code, &code, &fit.options, &fit.clusters, &fit.placement);
    /* The library tells of a chunk that it refused, but what the callback then threw may say more. */
    RETVAL = end_fit(aTHX_ &loans, &fit, code.has_died ? HEDDLE_ERROR_CANCELLED : status);
  OUTPUT:
    RETVAL

mortal
_run_pass(optional_queue on, Bytes pass, AV* layers, SV* weights, uint64_t first_cell, SV* where)
  CODE:
    Loans loans;
    const heddle_stack* chunk = read_stack(aTHX_ &loans, 0, layers, weights);
    heddle_placement placement = {.size = sizeof placement};
    heddle_bytes* summary = NULL;
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_pass_run(on, pass.start, pass.size, chunk, first_cell, &summary, &placement));
    RETVAL = take_bytes(aTHX_ summary);
    tell_placement(aTHX_ where, &placement);
  OUTPUT:
    RETVAL

mortal
merge_summaries(Bytes one, Bytes other)
  CODE:
    GIVE_BYTES(heddle_summary_merge(one.start, one.size, other.start, other.size, &result));
  OUTPUT:
    RETVAL

MODULE = Heddle    PACKAGE = Heddle::Feed

void
_add(SV* self, AV* layers, SV* weights, uint64_t first_cell)
  CODE:
    heddle_feed* feed = live_feed(aTHX_ self);
    Loans loans;
    const heddle_stack* chunk = read_stack(aTHX_ &loans, 0, layers, weights);
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_feed_add(feed, chunk, first_cell));

mortal
pass(SV* self)
  CODE:
    GIVE_BYTES(heddle_feed_get_pass(live_feed(aTHX_ self), &result));
  OUTPUT:
    RETVAL

void
add_summary(SV* self, Bytes summary)
  CODE:
    check(aTHX_ heddle_feed_add_summary(live_feed(aTHX_ self), summary.start, summary.size));

MODULE = Heddle    PACKAGE = Heddle::Clusters

void
_predict(heddle_clusters* self, optional_queue on, AV* layers, SV* weights, SV* room, SV* where)
  CODE:
    Loans loans;
    const heddle_stack* stack = read_stack(aTHX_ &loans, 1, layers, weights);
    heddle_array labels;
    required_array(aTHX_ &loans, room, HEDDLE_TYPE_INT32, true, &labels, "labels");
    heddle_placement placement = {.size = sizeof placement};
    settle(aTHX_ &loans);
    give_back(aTHX_ &loans, heddle_clusters_predict(on, self, stack, &labels, &placement));
    tell_placement(aTHX_ where, &placement);

mortal
to_json(heddle_clusters* self)
  CODE:
    GIVE_TEXT(heddle_clusters_to_json(self, &result));
  OUTPUT:
    RETVAL

void
save(heddle_clusters* self, text path)
  CODE:
    check(aTHX_ heddle_clusters_save(self, path));

mortal
from_json(SV* package, text json)
  CODE:
    PERL_UNUSED_VAR(package);
    heddle_clusters* clusters = NULL;
    check(aTHX_ heddle_clusters_from_json(json, &clusters));
    RETVAL = wrap_clusters(aTHX_ clusters);
  OUTPUT:
    RETVAL

mortal
load(SV* package, text path)
  CODE:
    PERL_UNUSED_VAR(package);
    heddle_clusters* clusters = NULL;
    check(aTHX_ heddle_clusters_load(path, &clusters));
    RETVAL = wrap_clusters(aTHX_ clusters);
  OUTPUT:
    RETVAL

void
check_bands(heddle_clusters* self, SV* names)
  CODE:
    uint64_t count = 0;
    const char* const* texts = required_texts(aTHX_ names, &count, "names");
    check(aTHX_ heddle_clusters_check_bands(self, texts, count));

uint64_t
_suggest(AV* fits)
  CODE:
    const size_t count = length_of(aTHX_ fits);
    const heddle_clusters** natives = scratch(aTHX_ count, sizeof *natives);
    for (size_t index = 0; index < count; ++index) {
        natives[index] = required_handle(aTHX_ item_of(aTHX_ fits, index), &clusters_class, "suggest")->native;
    }
    check(aTHX_ heddle_clusters_suggest(natives, count, &RETVAL));
  OUTPUT:
    RETVAL
