#include "log/blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log/frame.h"

log_status log_open(const char *path, FILE **file) {
  struct stat about;
  if (stat(path, &about) != 0)
    return LOG_SYSTEM_ERROR;
  if (!S_ISREG(about.st_mode))
    return S_ISDIR(about.st_mode) ? LOG_DIRECTORY : LOG_NOT_A_LOG;
  /* O_NONBLOCK, because a FIFO may have taken the name since. */
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (descriptor < 0)
    return LOG_SYSTEM_ERROR;
  *file = fdopen(descriptor, "rb");
  if (*file)
    return LOG_OK;
  const int error = errno;
  close(descriptor);
  errno = error;
  return LOG_SYSTEM_ERROR;
}

log_status log_read_preamble(FILE *file, uint32_t *version) {
  uint8_t bytes[LOG_PREAMBLE_SIZE];
  const size_t length = fread(bytes, 1, sizeof bytes, file);
  if (ferror(file))
    return LOG_SYSTEM_ERROR;
  if (length == 0)
    return LOG_EMPTY;
  if (memcmp(bytes, LOG_SIGNATURE, length < LOG_SIGNATURE_SIZE ? length : LOG_SIGNATURE_SIZE) != 0)
    return LOG_NOT_A_LOG;
  if (length < sizeof bytes)
    return LOG_NO_HEADER;
  *version = log_preamble_version(bytes);
  if (*version == 0)
    return LOG_NOT_A_LOG;
  return *version > LOG_FORMAT_VERSION ? LOG_NEWER_VERSION : LOG_OK;
}

/* Slides `window`, which holds the bytes last read, to the next frame, and stops before that. */
static log_status skip_to_frame(FILE *file, uint8_t window[LOG_FRAME_SIZE]) {
  log_frame frame;
  do {
    const int byte = getc_unlocked(file);
    if (byte == EOF)
      return ferror(file) ? LOG_SYSTEM_ERROR : LOG_DAMAGED;
    memmove(window, window + 1, LOG_FRAME_SIZE - 1);
    window[LOG_FRAME_SIZE - 1] = (uint8_t)byte;
  } while (!log_get_frame(window, &frame));
  return fseek(file, -LOG_FRAME_SIZE, SEEK_CUR) == 0 ? LOG_DAMAGED : LOG_SYSTEM_ERROR;
}

static log_status read_exactly(FILE *file, uint8_t *bytes, size_t length) {
  if (fread(bytes, 1, length, file) == length)
    return LOG_OK;
  return ferror(file) ? LOG_SYSTEM_ERROR : LOG_FINISHED;
}

log_status log_read_block(FILE *file, uint8_t events[LOG_MAX_BLOCK], size_t *length) {
  uint8_t window[LOG_FRAME_SIZE];
  log_status status = read_exactly(file, window, sizeof window);
  if (status != LOG_OK)
    return status;
  log_frame frame;
  if (!log_get_frame(window, &frame))
    return skip_to_frame(file, window);
  if (frame.length > LOG_MAX_BLOCK)
    return LOG_BLOCK_LIMIT;
  status = read_exactly(file, events, frame.length);
  if (status != LOG_OK)
    return status;
  if (log_checksum(events, frame.length) != frame.checksum)
    return LOG_DAMAGED;
  *length = frame.length;
  return LOG_OK;
}

bool log_find_section_end(FILE *file) {
  uint8_t start[LOG_FRAME_SIZE + 1];
  log_frame frame;
  while (read_exactly(file, start, sizeof start) == LOG_OK && log_get_frame(start, &frame)) {
    const uint8_t kind = frame.length ? start[LOG_FRAME_SIZE] : 0;
    if (kind == LOG_SECTION)
      return fseeko(file, -(off_t)sizeof start, SEEK_CUR) == 0;
    if (kind == LOG_HEADER || fseeko(file, (off_t)frame.length - 1, SEEK_CUR) != 0)
      break;
  }
  return false;
}
