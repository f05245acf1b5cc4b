/* The groups of foreign predicates. Each registers itself in the module `tickprof_foreign`. */
#ifndef TICKPROF_FOREIGN_H
#define TICKPROF_FOREIGN_H

#define FOREIGN_MODULE "tickprof_foreign"

/* pl_function_t is an object pointer in some versions, a conversion that ISO C does not have. */
#define DEFINE_FOREIGN(name, arity, function)                                                      \
  PL_register_foreign_in_module(FOREIGN_MODULE, name, arity,                                       \
                                __extension__(pl_function_t)(function), 0)

void install_recording(void);
void install_reading(void);

#endif
