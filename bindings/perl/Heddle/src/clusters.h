/* What every form of k-means takes and gives. */
#ifndef HEDDLE_PERL_CLUSTERS_H
#define HEDDLE_PERL_CLUSTERS_H

#include "binding.h"

#pragma GCC visibility push(hidden)

typedef struct {
    heddle_kmeans_options options;
    heddle_clusters* clusters;
    heddle_placement placement;
} Fit;

/* Reads the options and settles the loans. `labels` and `progress` may be undef. */
void begin_fit(pTHX_ Loans* loans, Fit* fit, SV* labels, SV* progress, SV* options, const char* what);
/* Gives the loans back, and a mortal object of the clusters. */
SV* end_fit(pTHX_ Loans* loans, const Fit* fit, heddle_status status);
/* A mortal object that owns them, and has their fields. */
SV* wrap_clusters(pTHX_ heddle_clusters* clusters);

#pragma GCC visibility pop

#endif
