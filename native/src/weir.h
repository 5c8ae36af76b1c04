/*
 * What the shim's files share. The shim makes system calls and moves descriptors; every decision
 * is Java's. A function that can fail returns a negative errno.
 */
#ifndef WEIR_H
#define WEIR_H

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

/* Turns libc's "-1 and errno" into a negative errno. */
static inline int checked(long result) {
  return result < 0 ? -errno : (int)result;
}

/* Closes a half-made descriptor and returns the errno that spoiled it. */
static inline int abandon(int fd) {
  int error = errno;
  close(fd);
  return -error;
}

#endif
