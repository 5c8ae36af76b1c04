/* Starting DPDK, its pool and its ports. A function that can fail returns a negative errno. */
#include "dpdk.h"

#include <rte_dev.h>
#include <rte_eal.h>
#include <rte_errno.h>
#include <rte_ethdev.h>
#include <rte_memzone.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_MBUFS 512

static int last_error(void) {
  return rte_errno > 0 ? -rte_errno : -EINVAL;
}

/* `packed` holds `count` strings, each ending in NUL. The EAL keeps them for good. */
int weir_dpdk_init(const char *packed, int bytes, int count) {
  char **arguments = calloc(1, (size_t)(count + 1) * sizeof(char *) + (size_t)bytes);
  if (arguments == NULL) {
    return -ENOMEM;
  }
  char *text = memcpy(arguments + count + 1, packed, (size_t)bytes);
  for (int i = 0; i < count; i++) {
    arguments[i] = text;
    text += strlen(text) + 1;
  }
  rte_openlog_stream(stderr);
  /* After a mistake the EAL prints pages of usage, on the stream that is for results. */
  FILE *results = stdout;
  FILE *sink = memmem(packed, (size_t)bytes, "help", 4) == NULL ? fopen("/dev/null", "we") : NULL;
  stdout = sink == NULL ? results : sink;
  int used = rte_eal_init(count, arguments);
  int result = used < 0 ? last_error() : count - 1 - used;
  stdout = results;
  if (sink != NULL) {
    fclose(sink);
  }
  return result;
}

int weir_dpdk_has_hugepages(void) {
  return rte_eal_has_hugepages();
}

/* Where the EAL looks for its drivers. */
const char *weir_dpdk_plugins(void) {
  return RTE_EAL_PMD_PATH;
}

/* out = {stride, where an mbuf's data starts, how much it holds}. */
void weir_dpdk_layout(int32_t *out) {
  out[0] = (int32_t)STRIDE;
  out[1] = (int32_t)(BUFFER_START + RTE_PKTMBUF_HEADROOM);
  out[2] = RTE_MBUF_DEFAULT_DATAROOM;
}

void weir_dpdk_pool_free(struct pool *pool) {
  rte_mempool_free(pool->mbufs);
  if (pool->zone != NULL) {
    rte_memzone_free(pool->zone);
  }
  free(pool);
}

/*
 * Fills the mempool a hugepage at a time, and leaves out each segment that lies across two, as
 * DPDK's own pools do. Some cards lose a frame that they are to send from there, and do not count it.
 */
static int add_segments(struct pool *pool, rte_iova_t iova) {
  size_t page = pool->zone != NULL && rte_eal_has_hugepages() ? pool->zone->hugepage_sz : SIZE_MAX;
  for (size_t at = 0; at < pool->bytes;) {
    size_t room = RTE_MIN(page - (uintptr_t)(pool->base + at) % page, pool->bytes - at);
    if (room >= STRIDE) {
      int added =
          rte_mempool_populate_iova(pool->mbufs, pool->base + at, iova + at, room, NULL, NULL);
      if (added != (int)(room / STRIDE)) {
        return added < 0 ? added : -ENOTSUP;
      }
    }
    at += (room + STRIDE - 1) / STRIDE * STRIDE;
  }
  return 0;
}

static int populate(struct pool *pool, int segments, rte_iova_t iova) {
  /* Without these flags DPDK would pad objects and skip page ends, and the stride would vary. */
  pool->mbufs = rte_mempool_create_empty(
      "weir", (unsigned)segments, (unsigned)(STRIDE - OBJECT_HEADER), CACHE_MBUFS,
      sizeof(struct rte_pktmbuf_pool_private), SOCKET_ID_ANY,
      RTE_MEMPOOL_F_NO_SPREAD | RTE_MEMPOOL_F_NO_IOVA_CONTIG);
  if (pool->mbufs == NULL) {
    return last_error();
  }
  /* A stack reuses warm mbufs, where the default ring would cycle through them all. */
  if (rte_mempool_set_ops_byname(pool->mbufs, "stack", NULL) < 0 &&
      rte_mempool_set_ops_byname(pool->mbufs, "ring_mp_mc", NULL) < 0) {
    return -ENOPKG;
  }
  struct rte_pktmbuf_pool_private sizes = {.mbuf_data_room_size = RTE_MBUF_DEFAULT_BUF_SIZE};
  rte_pktmbuf_pool_init(pool->mbufs, &sizes);
  int result = pool->mbufs->header_size == OBJECT_HEADER ? add_segments(pool, iova) : -ENOTSUP;
  if (result < 0) {
    return result;
  }
  /* NO_IOVA_CONTIG leaves the pool marked as no card's, and mlx5 would not register it. */
  pool->mbufs->flags &= ~(unsigned)RTE_MEMPOOL_F_NON_IO;
  rte_mempool_obj_iter(pool->mbufs, rte_pktmbuf_init, NULL);
  return 0;
}

static const struct rte_memzone *reserve(size_t bytes, int node) {
  return rte_memzone_reserve_aligned("weir", bytes, node, RTE_MEMZONE_IOVA_CONTIG, 4096);
}

/*
 * Makes the pool in `memory` or, if that is NULL, in the EAL's, on NUMA node `node` if that has
 * room: out = {pool, its first byte}.
 */
int weir_dpdk_pool(char *memory, int segments, int node, int64_t *out) {
  struct pool *pool = calloc(1, sizeof *pool);
  if (pool == NULL) {
    return -ENOMEM;
  }
  pool->bytes = (size_t)segments * STRIDE;
  pool->base = memory;
  int result;
  if (memory != NULL) {
    result = populate(pool, segments, (uintptr_t)memory);
  } else {
    pool->zone = reserve(pool->bytes, node);
    if (pool->zone == NULL) {
      pool->zone = reserve(pool->bytes, SOCKET_ID_ANY);
    }
    pool->base = pool->zone == NULL ? NULL : pool->zone->addr;
    result = pool->zone == NULL ? last_error() : populate(pool, segments, pool->zone->iova);
  }
  if (result < 0) {
    weir_dpdk_pool_free(pool);
    return result;
  }
  out[0] = (int64_t)(uintptr_t)pool;
  out[1] = (int64_t)(uintptr_t)pool->base;
  return 0;
}

/* The port called `name`, which is made from `device` unless the EAL has it already. */
int weir_dpdk_find(const char *name, const char *device) {
  uint16_t port;
  if (rte_eth_dev_get_port_by_name(name, &port) == 0) {
    return port;
  }
  if (rte_dev_probe(device) < 0 || rte_eth_dev_get_port_by_name(name, &port) != 0) {
    return -ENODEV;
  }
  return port;
}

const char *weir_dpdk_driver(int port) {
  struct rte_eth_dev_info info;
  return rte_eth_dev_info_get((uint16_t)port, &info) == 0 ? info.driver_name : "";
}

/* out = {the kernel's interface behind the port or 0, the largest MTU if it can chain mbufs or 0}. */
int weir_dpdk_facts(int port, int32_t *out) {
  struct rte_eth_dev_info info;
  int result = rte_eth_dev_info_get((uint16_t)port, &info);
  if (result == 0) {
    int chains = (info.rx_offload_capa & RTE_ETH_RX_OFFLOAD_SCATTER) &&
                 (info.tx_offload_capa & RTE_ETH_TX_OFFLOAD_MULTI_SEGS);
    out[0] = (int32_t)info.if_index;
    out[1] = chains ? info.max_mtu : 0;
  }
  return result;
}

/* Starts a port with one queue each way. `jumbo_mtu` is 0 to leave the MTU as it is. */
int weir_dpdk_start(struct pool *pool, int port_id, int rx_size, int tx_size, int jumbo_mtu) {
  uint16_t port = (uint16_t)port_id;
  uint16_t rx = (uint16_t)rx_size;
  uint16_t tx = (uint16_t)tx_size;
  struct rte_eth_conf conf;
  memset(&conf, 0, sizeof conf);
  if (jumbo_mtu > 0) {
    conf.rxmode.mtu = (uint32_t)jumbo_mtu;
    conf.rxmode.offloads = RTE_ETH_RX_OFFLOAD_SCATTER;
    conf.txmode.offloads = RTE_ETH_TX_OFFLOAD_MULTI_SEGS;
  }
  unsigned node = (unsigned)rte_eth_dev_socket_id(port);
  int result;
  if ((result = rte_eth_dev_configure(port, 1, 1, &conf)) < 0 ||
      (result = rte_eth_dev_adjust_nb_rx_tx_desc(port, &rx, &tx)) < 0 ||
      (result = rte_eth_rx_queue_setup(port, 0, rx, node, NULL, pool->mbufs)) < 0 ||
      (result = rte_eth_tx_queue_setup(port, 0, tx, node, NULL)) < 0) {
    return result;
  }
  return rte_eth_dev_start(port);
}

int weir_dpdk_promiscuous(int port) {
  return rte_eth_promiscuous_enable((uint16_t)port);
}

/* out = {link is up, MTU, frames lost on receipt, frames lost on sending}. */
int weir_dpdk_status(int port, int64_t *out) {
  struct rte_eth_link link;
  struct rte_eth_stats stats;
  uint16_t mtu;
  int result;
  if ((result = rte_eth_link_get_nowait((uint16_t)port, &link)) < 0 ||
      (result = rte_eth_dev_get_mtu((uint16_t)port, &mtu)) < 0 ||
      (result = rte_eth_stats_get((uint16_t)port, &stats)) < 0) {
    return result;
  }
  out[0] = link.link_status;
  out[1] = mtu;
  out[2] = (int64_t)stats.imissed;
  out[3] = (int64_t)stats.oerrors;
  return 0;
}

void weir_dpdk_close(int port) {
  struct rte_eth_dev_info info;
  if (rte_eth_dev_info_get((uint16_t)port, &info) == 0) {
    rte_eth_dev_stop((uint16_t)port);
    rte_eth_dev_close((uint16_t)port);
    rte_dev_remove(info.device);
  }
}
