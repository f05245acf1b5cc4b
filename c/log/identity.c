#include "log/identity.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "log/blocks.h"
#include "log/decoder.h"

#ifndef READER_ONLY
void log_mark_in_use(int file) {
  fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK});
}
#endif

/* The POSIX query sees that lock too, even in the process that holds it. */
static bool is_in_use(int file) {
  struct flock lock = {.l_type = F_RDLCK};
  return fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static void read_header(FILE *file, log_identity *identity) {
  log_decoder *const decoder = fseek(file, 0, SEEK_SET) == 0 ? log_decoder_new(file) : NULL;
  if (!decoder)
    return;
  log_event event;
  if (log_decode(decoder, &event) == LOG_OK && event.kind == LOG_HEADER) {
    identity->start_time = event.header.start_time;
    identity->process = event.header.process;
  }
  log_decoder_free(decoder);
}

bool log_identify(const char *path, log_identity *identity) {
  FILE *file;
  if (log_open(path, &file) != LOG_OK)
    return false;
  uint32_t version;
  struct stat about;
  const log_status status = log_read_preamble(file, &version);
  const bool is_log =
      (status == LOG_OK || status == LOG_NEWER_VERSION) && fstat(fileno(file), &about) == 0;
  if (is_log) {
    *identity = (log_identity){.size = (uint64_t)about.st_size, .in_use = is_in_use(fileno(file))};
    read_header(file, identity);
  }
  (void)fclose(file);
  return is_log;
}
