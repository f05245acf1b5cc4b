/* What recording from inside and from outside share. */
#ifndef TICKPROF_FOREIGN_RECORDING_H
#define TICKPROF_FOREIGN_RECORDING_H

#include <SWI-Prolog.h>

#include "write/writer.h"

/* The texts last until the foreign predicate returns. */
bool get_log_options(term_t log, log_options *options);

/* error(Cause, Message), for a log that could not be created. */
foreign_t unify_log_error(term_t result, int error);

#endif
