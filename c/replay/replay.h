/* Rebuilds a run by applying the events of its log in order. */
#ifndef TICKPROF_REPLAY_REPLAY_H
#define TICKPROF_REPLAY_REPLAY_H

#include "log/decoder.h"
#include "replay/state.h"

/* NULL when memory is short. */
replay *replay_new(void);
void replay_free(replay *run);

/* Replays up to `limit` events. LOG_OK: call it again. LOG_FINISHED: the replay is ready. After any
 * other status it is only fit to be freed. */
log_status replay_advance(replay *run, log_decoder *decoder, size_t limit);

/* After LOG_FINISHED: gets ready to add another piece of the same run. False when memory is short.
 */
bool replay_next_piece(replay *run);

#endif
