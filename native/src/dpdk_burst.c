/* Turns bursts of mbufs into descriptors and back. No frame's bytes are copied. */
#include "dpdk.h"

#include <rte_ethdev.h>
#include <rte_ether.h>

#define MAX_BURST 64
#define MAX_DESCRIPTORS 4096

/* Set in a descriptor's segment when the next descriptor belongs to the same frame. */
#define CONTINUES (1U << 31)

struct descriptor {
  uint32_t segment;
  uint16_t start; /* from the start of the segment */
  uint16_t length;
};

/* Java keeps its own chains, and the mempool takes back only single mbufs. */
static inline struct rte_mbuf *unchain(struct rte_mbuf *mbuf) {
  struct rte_mbuf *next = mbuf->next;
  mbuf->next = NULL;
  mbuf->nb_segs = 1;
  return next;
}

static inline struct descriptor describe(const struct pool *pool, const struct rte_mbuf *mbuf) {
  return (struct descriptor){segment_of(pool, mbuf), (uint16_t)(BUFFER_START + mbuf->data_off),
                             mbuf->data_len};
}

/*
 * Receives up to `limit` frames. Returns the number of descriptors, plus 65,536 for each frame that
 * was dropped because the driver put it somewhere other than in the pool.
 */
int weir_dpdk_receive(const struct pool *pool, int port, struct descriptor *out, int limit) {
  struct rte_mbuf *mbufs[MAX_BURST];
  int frames = rte_eth_rx_burst((uint16_t)port, 0, mbufs, (uint16_t)RTE_MIN(limit, MAX_BURST));
  int count = 0;
  int dropped = 0;
  for (int i = 0; i < frames; i++) {
    struct rte_mbuf *mbuf = mbufs[i];
    if (unlikely(mbuf->pool != pool->mbufs || !RTE_MBUF_DIRECT(mbuf) ||
                 mbuf->nb_segs > MAX_DESCRIPTORS / MAX_BURST)) {
      rte_pktmbuf_free(mbuf);
      dropped++;
      continue;
    }
    if (unlikely(mbuf->ol_flags & RTE_MBUF_F_RX_VLAN_STRIPPED)) {
      rte_vlan_insert(&mbuf);
    }
    rte_prefetch0(rte_pktmbuf_mtod(mbuf, void *));
    out[count++] = describe(pool, mbuf);
    if (unlikely(mbuf->nb_segs > 1)) {
      for (mbuf = unchain(mbuf); mbuf != NULL; mbuf = unchain(mbuf)) {
        out[count - 1].segment |= CONTINUES;
        out[count++] = describe(pool, mbuf);
      }
    }
  }
  return dropped << 16 | count;
}

static inline struct rte_mbuf *fill(const struct pool *pool, struct descriptor descriptor) {
  struct rte_mbuf *mbuf = mbuf_of(pool, descriptor.segment & ~CONTINUES);
  mbuf->data_off = (uint16_t)(descriptor.start - BUFFER_START);
  mbuf->data_len = descriptor.length;
  mbuf->pkt_len = descriptor.length;
  return mbuf;
}

/* Offers the frames that `count` descriptors make up, and returns how many the port took. */
int weir_dpdk_send(const struct pool *pool, int port, const struct descriptor *in, int count) {
  /* A frame that was held for long has left the cache. */
  for (int i = 0; i < count; i++) {
    char *mbuf = (char *)mbuf_of(pool, in[i].segment & ~CONTINUES);
    rte_prefetch0(mbuf);
    rte_prefetch0(mbuf + RTE_CACHE_LINE_MIN_SIZE);
    rte_prefetch0(mbuf - OBJECT_HEADER + in[i].start);
  }
  struct rte_mbuf *mbufs[MAX_BURST];
  int frames = 0;
  for (int i = 0; i < count && frames < MAX_BURST; i++) {
    struct rte_mbuf *first = fill(pool, in[i]);
    for (struct rte_mbuf *last = first; unlikely(in[i].segment & CONTINUES); last = last->next) {
      last->next = fill(pool, in[++i]);
      first->nb_segs++;
      first->pkt_len += in[i].length;
    }
    mbufs[frames++] = first;
  }
  int sent = rte_eth_tx_burst((uint16_t)port, 0, mbufs, (uint16_t)frames);
  for (int i = sent; i < frames; i++) {
    for (struct rte_mbuf *mbuf = mbufs[i]; mbuf != NULL;) {
      mbuf = unchain(mbuf);
    }
  }
  return sent;
}

/* Takes free segments from the mempool, at most MAX_BURST, and returns how many. */
int weir_dpdk_take(const struct pool *pool, uint32_t *segments) {
  void *mbufs[MAX_BURST];
  int count = MAX_BURST;
  while (count > 0 && rte_mempool_get_bulk(pool->mbufs, mbufs, (unsigned)count) < 0) {
    count /= 8;
  }
  for (int i = 0; i < count; i++) {
    segments[i] = segment_of(pool, mbufs[i]);
  }
  return count;
}

/* Gives MAX_BURST free segments to the mempool. */
void weir_dpdk_give(const struct pool *pool, const uint32_t *segments) {
  void *mbufs[MAX_BURST];
  for (int i = 0; i < MAX_BURST; i++) {
    mbufs[i] = mbuf_of(pool, segments[i]);
  }
  rte_mempool_put_bulk(pool->mbufs, mbufs, MAX_BURST);
}

int weir_dpdk_available(const struct pool *pool) {
  return (int)rte_mempool_avail_count(pool->mbufs);
}
