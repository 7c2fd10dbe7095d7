/* What the built-ins take and give. */
#ifndef HEDDLE_PERL_CELLS_H
#define HEDDLE_PERL_CELLS_H

#include "binding.h"

#pragma GCC visibility push(hidden)

/* `mask` may be undef. */
void read_cells(pTHX_ Loans* loans, SV* values, SV* mask, SV* options, heddle_cells* cells, const char* what);
/* Fills the hash that `where` refers to, unless that is undef. */
void tell_placement(pTHX_ SV* where, const heddle_placement* placement);
/* Releases them, and gives a mortal reference to a hash. */
SV* take_clusters(pTHX_ heddle_clusters* clusters);

#pragma GCC visibility pop

#endif
