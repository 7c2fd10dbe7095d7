/* What the built-ins take and give. */
#ifndef HEDDLE_PERL_CELLS_H
#define HEDDLE_PERL_CELLS_H

#include "binding.h"

#pragma GCC visibility push(hidden)

/* `mask` may be undef. */
void read_cells(pTHX_ Loans* loans, SV* values, SV* mask, SV* options, heddle_cells* cells, const char* what);
/* Reads what Heddle::Stack's `native` gave. It sets up `loans`, with room for the call's other arrays too. */
const heddle_stack* read_stack(pTHX_ Loans* loans, size_t other_arrays, AV* layers, SV* weights);
/* Fills the hash that `where` refers to, unless that is undef. */
void tell_placement(pTHX_ SV* where, const heddle_placement* placement);

#pragma GCC visibility pop

#endif
