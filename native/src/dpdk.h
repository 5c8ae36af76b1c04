/* What the DPDK library's files share: the pool, seen as an array of segments. */
#ifndef WEIR_DPDK_H
#define WEIR_DPDK_H

#include <rte_mbuf.h>

/* A segment is one mempool object: its header, the mbuf, headroom and data. */
#define OBJECT_HEADER RTE_ALIGN_CEIL(sizeof(struct rte_mempool_objhdr), RTE_MEMPOOL_ALIGN)
#define BUFFER_START (OBJECT_HEADER + sizeof(struct rte_mbuf))
#define STRIDE RTE_ALIGN_CEIL(BUFFER_START + RTE_MBUF_DEFAULT_BUF_SIZE, RTE_MEMPOOL_ALIGN)

struct pool {
  char *base;
  size_t bytes;
  struct rte_mempool *mbufs;
  const struct rte_memzone *zone; /* NULL when the memory is the caller's */
};

static inline struct rte_mbuf *mbuf_of(const struct pool *pool, uint32_t segment) {
  return (struct rte_mbuf *)(pool->base + (size_t)segment * STRIDE + OBJECT_HEADER);
}

static inline uint32_t segment_of(const struct pool *pool, const struct rte_mbuf *mbuf) {
  return (uint32_t)((size_t)((const char *)mbuf - pool->base) / STRIDE);
}

#endif
