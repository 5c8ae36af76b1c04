/* Threads, memory and waiting. */
#include "weir.h"

#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>

#define HUGE_PAGE (2UL << 20)
#define NS_PER_S 1000000000L

const char *weir_strerror(int error) {
  return strerror(error);
}

int weir_close(int fd) {
  return checked(close(fd));
}

int weir_get_affinity(uint8_t *mask, int bytes) {
  return checked(sched_getaffinity(0, (size_t)bytes, (cpu_set_t *)mask));
}

int weir_set_affinity(int thread, const uint8_t *mask, int bytes) {
  return checked(sched_setaffinity(thread, (size_t)bytes, (const cpu_set_t *)mask));
}

/* Maps and touches memory, aligned for huge pages, which the kernel pins several times faster. */
int64_t weir_map(int64_t bytes) {
  size_t page = (size_t)getpagesize();
  size_t size = ((size_t)bytes + page - 1) & ~(page - 1);
  char *raw =
      mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (raw == MAP_FAILED) {
    return -errno;
  }
  size_t lead = -(uintptr_t)raw & (HUGE_PAGE - 1);
  char *memory = raw + lead;
  if (lead > 0) {
    munmap(raw, lead);
  }
  munmap(memory + size, HUGE_PAGE - lead);
  madvise(memory, size, MADV_HUGEPAGE);
  madvise(memory, size, MADV_DONTFORK);
  for (size_t at = 0; at < size; at += page) {
    ((volatile char *)memory)[at] = 0;
  }
  return (int64_t)(uintptr_t)memory;
}

int weir_unmap(void *memory, int64_t bytes) {
  return checked(munmap(memory, (size_t)bytes));
}

int weir_event_open(void) {
  return checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
}

int weir_event_signal(int fd) {
  return checked(eventfd_write(fd, 1));
}

/* Sleeps until one of `count` descriptors is readable. The first is an eventfd, which is reset. */
int weir_await(struct pollfd *fds, int count, int64_t timeout_ns) {
  /* By default the kernel may end a sleep 50 us late. */
  static __thread int slack_is_set;
  if (!slack_is_set) {
    prctl(PR_SET_TIMERSLACK, 1UL);
    slack_is_set = 1;
  }
  struct timespec timeout = {.tv_sec = timeout_ns / NS_PER_S, .tv_nsec = timeout_ns % NS_PER_S};
  int ready = checked(ppoll(fds, (nfds_t)count, &timeout, NULL));
  if (ready <= 0) {
    return ready;
  }
  if (fds[0].revents & POLLIN) {
    eventfd_t signals;
    eventfd_read(fds[0].fd, &signals);
  }
  /* A link that went down leaves an error on its socket, which would end every later sleep. */
  for (int i = 1; i < count; i++) {
    if (fds[i].revents & POLLERR) {
      int error;
      socklen_t size = sizeof error;
      getsockopt(fds[i].fd, SOL_SOCKET, SO_ERROR, &error, &size);
    }
  }
  return ready;
}
