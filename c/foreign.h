/* The groups of foreign predicates. Each registers itself in the module `tickprof_foreign`. */
#ifndef TICKPROF_FOREIGN_H
#define TICKPROF_FOREIGN_H

#define FOREIGN_MODULE "tickprof_foreign"

void install_recording(void);
void install_reading(void);

#endif
