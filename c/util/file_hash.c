#include "util/file_hash.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/hash.h"

/* Larger files are data, and reading them would hold up the log. */
enum { MAX_SOURCE_SIZE = 64 << 20 };

bool file_stamp(const char *path, uint64_t *stamp, double *modified) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_SIZE)
    return false;
  *modified = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
  const int64_t parts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  char bytes[sizeof parts];
  memcpy(bytes, parts, sizeof parts);
  *stamp = hash_bytes(HASH_SEED, bytes, sizeof bytes);
  return true;
}

bool file_hash(const char *path, uint64_t *hash, double *modified) {
  /* Look first: merely opening a pipe or a device can have effects. */
  if (!file_stamp(path, hash, modified))
    return false;
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return false;
  *hash = HASH_SEED;
  char chunk[16384];
  /* No more than its size: a file may grow for ever, and those of /proc, which have none, may give
   * their text only once. */
  struct stat status;
  off_t left = fstat(file, &status) == 0 && status.st_size <= MAX_SOURCE_SIZE ? status.st_size : -1;
  ssize_t length;
  for (; left > 0 && (length = read(file, chunk, sizeof chunk)) > 0; left -= length)
    *hash = hash_bytes(*hash, chunk, (size_t)length);
  close(file);
  return left == 0;
}
