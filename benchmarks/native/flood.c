/* Fills DPDK port 0 with 64-byte UDP frames as fast as it takes them, and checks and counts what
 * comes back on port 1. A burst is sixteen flows drawn at random, twice over, as in Workload.java.
 *
 *   flood EAL_ARGUMENT... -- FLOWS WARM_MS WINDOW_MS
 *
 * It prints "listening", waits for a line on standard input, runs, and prints the window's counts
 * as JSON. It then keeps its ports until standard input closes.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <rte_cycles.h>
#include <rte_ethdev.h>
#include <rte_ip.h>
#include <rte_udp.h>

#define OUT_PORT 0
#define IN_PORT 1
#define BURST 32
#define FRAME_BYTES 64
#define MOST_FLOWS 4096
#define MBUFS (2 * MOST_FLOWS - 1)
#define CACHE_MBUFS 256
#define RING_SLOTS 1024
#define FIRST_CLIENT RTE_IPV4(10, 0, 0, 0)
#define LINK_WAIT_MS 10000

struct frame {
  struct rte_ether_hdr ethernet;
  struct rte_ipv4_hdr ip;
  struct rte_udp_hdr udp;
  uint8_t payload[FRAME_BYTES - 42];
} __rte_packed __rte_aligned(2);

struct counts {
  uint64_t arrived; /* byte for byte as they were sent */
  uint64_t damaged;
  uint64_t bursts;
  uint64_t bursts_held_up; /* by a full ring, which shows that the forwarder is the slower */
  uint8_t seen[MOST_FLOWS];
};

static uint32_t flows;
static struct frame frames[MOST_FLOWS] __rte_cache_aligned;

/* One mbuf a flow, sent again and again: the generator has to be cheaper than what it measures. */
static struct rte_mbuf *mbufs[MOST_FLOWS];

static void make_frames(struct rte_mempool *pool) {
  for (uint32_t flow = 0; flow < flows; flow++) {
    struct rte_ipv4_hdr ip = {.version_ihl = RTE_IPV4_VHL_DEF,
                              .total_length = RTE_BE16(FRAME_BYTES - RTE_ETHER_HDR_LEN),
                              .fragment_offset = RTE_BE16(RTE_IPV4_HDR_DF_FLAG),
                              .time_to_live = 64,
                              .next_proto_id = IPPROTO_UDP,
                              .src_addr = rte_cpu_to_be_32(FIRST_CLIENT + flow),
                              .dst_addr = RTE_BE32(RTE_IPV4(198, 18, 0, 1))};
    ip.hdr_checksum = rte_ipv4_cksum(&ip);
    frames[flow] = (struct frame){
        .ethernet = {{{2, 0, 0, 0, 0, 2}}, {{2, 0, 0, 0, 0, 1}}, RTE_BE16(RTE_ETHER_TYPE_IPV4)},
        .ip = ip,
        .udp = {.src_port = rte_cpu_to_be_16((uint16_t)(1024 + flow)),
                .dst_port = RTE_BE16(9000),
                .dgram_len = RTE_BE16(FRAME_BYTES - RTE_ETHER_HDR_LEN - sizeof ip)}};
    mbufs[flow] = rte_pktmbuf_alloc(pool);
    if (mbufs[flow] == NULL) {
      errx(1, "the pool is too small");
    }
    memcpy(rte_pktmbuf_append(mbufs[flow], FRAME_BYTES), &frames[flow], FRAME_BYTES);
  }
}

static void start_port(uint16_t port, struct rte_mempool *pool) {
  struct rte_eth_conf conf = {0};
  if (rte_eth_dev_configure(port, 1, 1, &conf) < 0 ||
      rte_eth_rx_queue_setup(port, 0, RING_SLOTS, 0, NULL, pool) < 0 ||
      rte_eth_tx_queue_setup(port, 0, RING_SLOTS, 0, NULL) < 0 || rte_eth_dev_start(port) < 0) {
    errx(1, "cannot start port %d", port);
  }
}

static void await_link(uint16_t port) {
  struct rte_eth_link link;
  for (int ms = 0; rte_eth_link_get_nowait(port, &link) < 0 || !link.link_status; ms++) {
    if (ms == LINK_WAIT_MS) {
      errx(1, "nothing has connected to port %d", port);
    }
    rte_delay_us_sleep(1000);
  }
}

static uint16_t receive(struct counts *counts) {
  struct rte_mbuf *burst[BURST];
  uint16_t count = rte_eth_rx_burst(IN_PORT, 0, burst, BURST);
  for (uint16_t index = 0; index < count; index++) {
    const struct frame *frame = rte_pktmbuf_mtod(burst[index], struct frame *);
    uint32_t flow = rte_be_to_cpu_32(frame->ip.src_addr) - FIRST_CLIENT;
    if (burst[index]->pkt_len == FRAME_BYTES && flow < flows &&
        memcmp(frame, &frames[flow], FRAME_BYTES) == 0) {
      counts->arrived++;
      counts->seen[flow] = 1;
    } else {
      counts->damaged++;
    }
  }
  rte_pktmbuf_free_bulk(burst, count);
  return count;
}

static void transmit(struct counts *counts) {
  static struct rte_mbuf *burst[BURST];
  static uint16_t taken = BURST;
  static uint64_t random = 1;
  int fresh = taken == BURST;
  if (fresh) {
    for (int index = 0; index < BURST / 2; index++) {
      random = random * 6364136223846793005u + 1442695040888963407u; /* Knuth's MMIX generator */
      struct rte_mbuf *mbuf = mbufs[(random >> 32) * flows >> 32];
      rte_mbuf_refcnt_set(mbuf, 1 + BURST); /* so that the driver never frees it */
      burst[index] = burst[index + BURST / 2] = mbuf;
    }
    taken = 0;
  }
  taken += rte_eth_tx_burst(OUT_PORT, 0, burst + taken, BURST - taken);
  counts->bursts += fresh;
  counts->bursts_held_up += fresh && taken < BURST;
}

/* Returns the seconds that it took. */
static double run(unsigned ms, struct counts *counts) {
  uint64_t start = rte_get_timer_cycles();
  uint64_t end = start + rte_get_timer_hz() / 1000 * ms;
  while (rte_get_timer_cycles() < end) {
    /* Twice, so that the sink's ring stays empty and the forwarder has no cause to drop frames. */
    if (receive(counts) == BURST) {
      receive(counts);
    }
    transmit(counts);
  }
  return (double)(rte_get_timer_cycles() - start) / (double)rte_get_timer_hz();
}

int main(int argc, char **argv) {
  int used = rte_eal_init(argc, argv);
  if (used < 0 || argc - used != 4 || (flows = (uint32_t)atoi(argv[used + 1])) - 1 >= MOST_FLOWS) {
    errx(2, "usage: flood EAL_ARGUMENT... -- FLOWS WARM_MS WINDOW_MS");
  }
  struct rte_mempool *pool = rte_pktmbuf_pool_create("flood", MBUFS, CACHE_MBUFS, 0,
                                                     RTE_MBUF_DEFAULT_BUF_SIZE, SOCKET_ID_ANY);
  if (pool == NULL) {
    errx(1, "cannot make a pool: %s", rte_strerror(rte_errno));
  }
  make_frames(pool);
  start_port(OUT_PORT, pool);
  start_port(IN_PORT, pool);
  setlinebuf(stdout);
  puts("listening");
  if (getchar() == EOF) {
    return 1;
  }
  await_link(OUT_PORT);
  await_link(IN_PORT);

  static struct counts warm, window;
  run((unsigned)atoi(argv[used + 2]), &warm);
  double seconds = run((unsigned)atoi(argv[used + 3]), &window);
  int seen = 0;
  for (uint32_t flow = 0; flow < flows; flow++) {
    seen += warm.seen[flow] | window.seen[flow];
  }
  printf("{\"seconds\": %f, \"arrived\": %" PRIu64 ", \"damaged\": %" PRIu64 ", \"flows\": %d, "
         "\"bursts\": %" PRIu64 ", \"bursts_held_up\": %" PRIu64 "}\n",
         seconds, window.arrived, warm.damaged + window.damaged, seen, window.bursts,
         window.bursts_held_up);
  while (getchar() != EOF) {
  }
  return 0;
}
