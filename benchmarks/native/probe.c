/* Times UDP frames between two network namespaces with the kernel's own timestamps: as the sender's
 * driver takes a frame, and as the receiver's hands it up. Neither includes this program's delays.
 *
 *   probe CLIENT_NETNS SERVER_NETNS SERVER_ADDRESS FIRST_SOURCE_ADDRESS
 *
 * It obeys lines on standard input, and ends each answer with "done":
 *   send COUNT INTERVAL_NS FRAME_BYTES FLOWS   flow n comes from the nth source address
 *   scatter COUNT ...                          the same, each at a random time in its interval
 *   collect QUIET_MS                           waits until all have come or none comes any more,
 *                                              then prints "SENT_NS RECEIVED_NS" for each; 0 if lost
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include <linux/errqueue.h>
#include <linux/net_tstamp.h>

#define PORT 9000
#define HEADER_BYTES 42
#define MOST_BYTES 1514
#define MOST_FRAMES (1 << 20)
#define SOCKET_BYTES (1 << 29)
#define SECOND_NS 1000000000
#define MILLISECOND_NS 1000000

static int sender;
static int receiver;
static struct sockaddr_in server = {.sin_family = AF_INET};
static uint32_t first_source;

/* Frames are numbered through the whole run, as the kernel numbers their timestamps. */
static uint32_t first_number;
static uint32_t sent;
static uint32_t received;
static struct {
  int64_t sent_ns;
  int64_t received_ns;
} frames[MOST_FRAMES];

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)time.tv_sec * SECOND_NS + time.tv_nsec;
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return nanoseconds(now);
}

static void sleep_until(int64_t ns) {
  struct timespec until = {.tv_sec = ns / SECOND_NS, .tv_nsec = ns % SECOND_NS};
  if (now_ns() < ns) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
  }
}

static int open_socket(const char *netns, int stamps) {
  int bytes = SOCKET_BYTES;
  int handle = open(netns, O_RDONLY);
  if (handle < 0 || setns(handle, CLONE_NEWNET) < 0) {
    err(1, "cannot enter %s", netns);
  }
  close(handle);
  stamps |= SOF_TIMESTAMPING_SOFTWARE;
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof bytes) < 0 ||
      setsockopt(fd, SOL_SOCKET, SO_TIMESTAMPING, &stamps, sizeof stamps) < 0) {
    err(1, "cannot open a socket with timestamps");
  }
  return fd;
}

/* Reads one datagram, or with MSG_ERRQUEUE one sender's timestamp; 0 when there is none. */
static int read_one(int fd, int flags) {
  uint32_t number = 0;
  _Alignas(struct cmsghdr) char control[256];
  struct iovec data = {&number, sizeof number};
  struct msghdr message = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  if (recvmsg(fd, &message, flags | MSG_DONTWAIT) < 0) {
    if (errno != EAGAIN) {
      err(1, "cannot receive");
    }
    return 0;
  }
  int64_t stamp_ns = 0;
  for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part; part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_TIMESTAMPING) {
      stamp_ns = nanoseconds(((struct scm_timestamping *)CMSG_DATA(part))->ts[0]);
    } else if (part->cmsg_level == SOL_IP && part->cmsg_type == IP_RECVERR) {
      number = ((struct sock_extended_err *)CMSG_DATA(part))->ee_data;
    }
  }
  uint32_t index = number - first_number;
  if (index < sent && flags == MSG_ERRQUEUE) {
    frames[index].sent_ns = stamp_ns;
  } else if (index < sent && frames[index].received_ns == 0) {
    frames[index].received_ns = stamp_ns;
    received++;
  }
  return 1;
}

/* Never blocks on the receiver, so that the forwarder's CPU does not pay for waking this one. */
static void read_all(void) {
  while (read_one(sender, MSG_ERRQUEUE) + read_one(receiver, 0) > 0) {
  }
}

static void send_one(unsigned bytes, uint32_t flow) {
  static uint32_t payload[MOST_BYTES / sizeof(uint32_t)];
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct in_pktinfo))] = {0};
  struct iovec data = {payload, bytes - HEADER_BYTES};
  struct msghdr message = {.msg_name = &server,
                           .msg_namelen = sizeof server,
                           .msg_iov = &data,
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
  struct cmsghdr *part = CMSG_FIRSTHDR(&message);
  *part = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(struct in_pktinfo)),
                           .cmsg_level = SOL_IP,
                           .cmsg_type = IP_PKTINFO};
  ((struct in_pktinfo *)CMSG_DATA(part))->ipi_spec_dst.s_addr = htonl(first_source + flow);
  payload[0] = first_number + sent;
  frames[sent].sent_ns = frames[sent].received_ns = 0;
  sent++;
  if (sendmsg(sender, &message, 0) < 0) {
    err(1, "cannot send");
  }
}

static void send_all(unsigned count, int64_t interval_ns, unsigned bytes, unsigned flows,
                     int scattered) {
  if (count > MOST_FRAMES || bytes < HEADER_BYTES + sizeof(uint32_t) || bytes > MOST_BYTES ||
      flows == 0) {
    errx(2, "that is too many frames, no flow, or a length that does not fit");
  }
  first_number += sent;
  sent = received = 0;
  int64_t start_ns = now_ns();
  while (sent < count) {
    sleep_until(start_ns + sent * interval_ns + (scattered ? random() % (interval_ns + 1) : 0));
    send_one(bytes, sent % flows);
    read_all();
  }
}

static void collect(int64_t quiet_ns) {
  int64_t latest_ns = now_ns();
  while (received < sent && now_ns() - latest_ns < quiet_ns) {
    uint32_t before = received;
    sleep_until(now_ns() + MILLISECOND_NS);
    read_all();
    latest_ns = received > before ? now_ns() : latest_ns;
  }
  for (uint32_t index = 0; index < sent; index++) {
    printf("%" PRId64 " %" PRId64 "\n", frames[index].sent_ns, frames[index].received_ns);
  }
}

int main(int argc, char **argv) {
  struct in_addr source;
  if (argc != 5 || !inet_aton(argv[3], &server.sin_addr) || !inet_aton(argv[4], &source)) {
    errx(2, "usage: probe CLIENT_NETNS SERVER_NETNS SERVER_ADDRESS FIRST_SOURCE_ADDRESS");
  }
  first_source = ntohl(source.s_addr);
  server.sin_port = htons(PORT);
  sender = open_socket(
      argv[1], SOF_TIMESTAMPING_TX_SOFTWARE | SOF_TIMESTAMPING_OPT_ID | SOF_TIMESTAMPING_OPT_TSONLY);
  receiver = open_socket(argv[2], SOF_TIMESTAMPING_RX_SOFTWARE);
  if (bind(receiver, (struct sockaddr *)&server, sizeof server) < 0) {
    err(1, "cannot bind to %s", argv[3]);
  }
  prctl(PR_SET_TIMERSLACK, 1);

  char line[128];
  while (puts("done") >= 0 && fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
    unsigned count, interval_ns, bytes, flows, quiet_ms;
    if (sscanf(line, "send %u %u %u %u", &count, &interval_ns, &bytes, &flows) == 4) {
      send_all(count, interval_ns, bytes, flows, 0);
    } else if (sscanf(line, "scatter %u %u %u %u", &count, &interval_ns, &bytes, &flows) == 4) {
      send_all(count, interval_ns, bytes, flows, 1);
    } else if (sscanf(line, "collect %u", &quiet_ms) == 1) {
      collect((int64_t)quiet_ms * MILLISECOND_NS);
    } else {
      errx(2, "unknown command: %s", line);
    }
  }
  return 0;
}
