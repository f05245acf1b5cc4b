/* What reading a log can come to. */
#ifndef TICKPROF_LOG_STATUS_H
#define TICKPROF_LOG_STATUS_H

typedef enum {
  LOG_OK,
  LOG_DAMAGED,  /* a block, or the rest of one, was skipped; reading may go on */
  LOG_FINISHED, /* no whole block is left */
  /* The others refuse the log. */
  LOG_NOT_A_LOG,
  LOG_EMPTY,
  LOG_DIRECTORY,
  LOG_NO_HEADER, /* the first block is cut off or damaged */
  LOG_NEWER_VERSION,
  LOG_TEXT_LIMIT,
  LOG_STACK_LIMIT,
  LOG_BLOCK_LIMIT,
  LOG_THREAD_LIMIT,
  LOG_NO_MEMORY,
  LOG_SYSTEM_ERROR, /* errno says which */
} log_status;

#endif
