/* The rows of the tables `lookups` and `indexes`. */
#ifndef TICKPROF_READING_LOOKUPS_H
#define TICKPROF_READING_LOOKUPS_H

#include "foreign/reading/reading.h"

bool unify_lookup(term_t row, const replay *run, uint32_t number);
bool unify_index(term_t row, const replay *run, uint32_t number);

#endif
