#ifndef TICKPROF_EXITING_H
#define TICKPROF_EXITING_H

void install_exiting(void);

#endif
