/* Installs handlers, and sends signals to single threads of this process. */
#ifndef TICKPROF_OS_SIGNALS_H
#define TICKPROF_OS_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

typedef void signal_handler(int signal, siginfo_t *info, void *context);

/* Installs `handler`, unless that would displace someone else's. True if it is in place. It runs
 * with all signals blocked, and never asks for the alternate stack. */
bool signal_claim(int signal, signal_handler *handler);

/* False under the default action. Safe in a signal handler. */
bool signal_has_handler(int signal);

/* In the calling thread. */
void signal_unblock(int signal);

/* Sends a signal that looks like a timer's and carries `value`. Returns 0 or an error number. */
int signal_send(pid_t process, pid_t tid, int signal, union sigval value);

/* Creates a timer that sends the same. */
bool signal_timer_create(pid_t tid, clockid_t clock, int signal, union sigval value,
                         timer_t *timer);

#endif
