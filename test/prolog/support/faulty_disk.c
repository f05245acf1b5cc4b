/* Preloaded into a child, this makes pwrite() misbehave while a file named after the fault is in
 * the working directory. Prolog's own streams do not use pwrite(). */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_wanted(const char *fault) {
  return access(fault, F_OK) == 0;
}

static void stall(void) {
  close(creat("stalled", 0600));
  while (is_wanted("stall"))
    usleep(1000);
}

static ssize_t fail_with(int error) {
  errno = error;
  return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
ssize_t pwrite(int file, const void *bytes, size_t length, off_t offset) {
  static _Thread_local unsigned calls;
  if (is_wanted("stall"))
    stall();
  if (is_wanted("full"))
    return fail_with(ENOSPC);
  const bool broken = is_wanted("break");
  if (broken || is_wanted("stutter")) {
    if (++calls % 2 == 0)
      return fail_with(broken ? EIO : EINTR);
    length = (length + 1) / 2;
  }
  return syscall(SYS_pwrite64, file, bytes, length, offset);
}
