/* AF_XDP sockets and the program that feeds them. Java reads and writes the rings itself. */
#include "weir.h"

#include <linux/bpf.h>
#include <linux/if_link.h>
#include <linux/if_xdp.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#ifndef BPF_F_XDP_HAS_FRAGS
#define BPF_F_XDP_HAS_FRAGS (1U << 5)
#endif

/* In copy mode one sendto sends this many descriptors at most. */
#define KERNEL_BATCH 32

/* The rings, as XskRing numbers them. */
enum { RX, TX, FILL, COMPLETION };

static int bpf(enum bpf_cmd command, union bpf_attr *attributes) {
  return checked(syscall(SYS_bpf, command, attributes, sizeof *attributes));
}

/* A map from receive queue to socket. */
int weir_xdp_map(int queues) {
  union bpf_attr map;
  memset(&map, 0, sizeof map);
  map.map_type = BPF_MAP_TYPE_XSKMAP;
  map.key_size = sizeof(int);
  map.value_size = sizeof(int);
  map.max_entries = (uint32_t)queues;
  return bpf(BPF_MAP_CREATE, &map);
}

int weir_xdp_map_set(int map_fd, int queue, int socket_fd) {
  union bpf_attr update;
  memset(&update, 0, sizeof update);
  update.map_fd = (uint32_t)map_fd;
  update.key = (uintptr_t)&queue;
  update.value = (uintptr_t)&socket_fd;
  return bpf(BPF_MAP_UPDATE_ELEM, &update);
}

/*
 * Attaches `return bpf_redirect_map(map, ctx->rx_queue_index, XDP_PASS)` in native mode, and
 * returns the link. Closing that detaches the program, so it cannot outlive the process.
 */
int weir_xdp_attach(int map_fd, int ifindex, int multi_buffer) {
  const struct bpf_insn code[] = {
      {.code = BPF_LDX | BPF_MEM | BPF_W,
       .dst_reg = BPF_REG_2,
       .src_reg = BPF_REG_1,
       .off = offsetof(struct xdp_md, rx_queue_index)},
      {.code = BPF_LD | BPF_DW | BPF_IMM,
       .dst_reg = BPF_REG_1,
       .src_reg = BPF_PSEUDO_MAP_FD,
       .imm = map_fd},
      {0},
      {.code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_3, .imm = XDP_PASS},
      {.code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_redirect_map},
      {.code = BPF_JMP | BPF_EXIT},
  };
  union bpf_attr program;
  memset(&program, 0, sizeof program);
  program.prog_type = BPF_PROG_TYPE_XDP;
  program.expected_attach_type = BPF_XDP;
  program.insns = (uintptr_t)code;
  program.insn_cnt = sizeof code / sizeof code[0];
  program.license = (uintptr_t) "";
  program.prog_flags = multi_buffer ? BPF_F_XDP_HAS_FRAGS : 0;
  strcpy(program.prog_name, "weir");
  int program_fd = bpf(BPF_PROG_LOAD, &program);
  if (program_fd < 0) {
    return program_fd;
  }
  union bpf_attr link;
  memset(&link, 0, sizeof link);
  link.link_create.prog_fd = (uint32_t)program_fd;
  link.link_create.target_ifindex = (uint32_t)ifindex;
  link.link_create.attach_type = BPF_XDP;
  link.link_create.flags = XDP_FLAGS_DRV_MODE;
  int link_fd = bpf(BPF_LINK_CREATE, &link);
  close(program_fd);
  return link_fd;
}

int weir_xsk_open(void) {
  return checked(socket(AF_XDP, SOCK_RAW | SOCK_CLOEXEC, 0));
}

/* Registers memory as the socket's UMEM, which pins it. */
int weir_xsk_register(int fd, int64_t memory, int64_t bytes, int chunk_bytes) {
  struct xdp_umem_reg umem;
  memset(&umem, 0, sizeof umem); /* newer kernels read the padding as a field */
  umem.addr = (uint64_t)memory;
  umem.len = (uint64_t)bytes;
  umem.chunk_size = (uint32_t)chunk_bytes;
  return checked(setsockopt(fd, SOL_XDP, XDP_UMEM_REG, &umem, sizeof umem));
}

/* Makes and maps a ring: out = {address, bytes, offsets of producer, consumer, flags, entries}. */
int weir_xsk_ring(int fd, int ring, int entries, int64_t *out) {
  struct xdp_mmap_offsets offsets;
  const struct {
    int option;
    off_t page;
    size_t entry_bytes;
    const struct xdp_ring_offset *at;
  } rings[] = {
      [RX] = {XDP_RX_RING, XDP_PGOFF_RX_RING, sizeof(struct xdp_desc), &offsets.rx},
      [TX] = {XDP_TX_RING, XDP_PGOFF_TX_RING, sizeof(struct xdp_desc), &offsets.tx},
      [FILL] = {XDP_UMEM_FILL_RING, XDP_UMEM_PGOFF_FILL_RING, sizeof(uint64_t), &offsets.fr},
      [COMPLETION] = {XDP_UMEM_COMPLETION_RING, XDP_UMEM_PGOFF_COMPLETION_RING, sizeof(uint64_t),
                      &offsets.cr},
  };
  socklen_t size = sizeof offsets;
  if (setsockopt(fd, SOL_XDP, rings[ring].option, &entries, sizeof entries) < 0 ||
      getsockopt(fd, SOL_XDP, XDP_MMAP_OFFSETS, &offsets, &size) < 0) {
    return -errno;
  }
  const struct xdp_ring_offset *at = rings[ring].at;
  size_t bytes = at->desc + (size_t)entries * rings[ring].entry_bytes;
  void *map =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, rings[ring].page);
  if (map == MAP_FAILED) {
    return -errno;
  }
  out[0] = (int64_t)(uintptr_t)map;
  out[1] = (int64_t)bytes;
  out[2] = (int64_t)at->producer;
  out[3] = (int64_t)at->consumer;
  out[4] = (int64_t)at->flags;
  out[5] = (int64_t)at->desc;
  return 0;
}

int weir_xsk_bind(int fd, int ifindex, int queue, int flags, int umem_fd) {
  struct sockaddr_xdp address = {.sxdp_family = AF_XDP,
                                 .sxdp_flags = (uint16_t)flags,
                                 .sxdp_ifindex = (uint32_t)ifindex,
                                 .sxdp_queue_id = (uint32_t)queue,
                                 .sxdp_shared_umem_fd = (uint32_t)umem_fd};
  return checked(bind(fd, (struct sockaddr *)&address, sizeof address));
}

/* Frames that found no buffer or a full ring, since the socket was made. */
int64_t weir_xsk_dropped(int fd) {
  struct xdp_statistics stats = {0};
  socklen_t size = sizeof stats;
  getsockopt(fd, SOL_XDP, XDP_STATISTICS, &stats, &size);
  return (int64_t)(stats.rx_dropped + stats.rx_ring_full);
}

/* Tells a zero-copy driver that its fill ring has buffers again. */
int weir_xsk_wake(int fd) {
  return checked(recvfrom(fd, NULL, 0, MSG_DONTWAIT, NULL, NULL));
}

/*
 * Has the kernel send up to `pending` descriptors from the transmit ring. Returns a negative errno
 * when the link is down or gone, and then the kernel has not looked at the ring. Otherwise returns
 * twice the number of frames that the driver dropped, plus one when descriptors may remain.
 */
int weir_xsk_send(int fd, int pending) {
  if (fd < 0) {
    return 0; /* The warm-up's rings have no socket. */
  }
  int dropped = 0;
  int rounds = pending / KERNEL_BATCH + 1;
  for (int call = 0; rounds > 0 && dropped <= pending; call++) {
    int result = checked(sendto(fd, NULL, 0, MSG_DONTWAIT, NULL, 0));
    if (result == 0) {
      return dropped * 2;
    } else if (result == -EBUSY) {
      dropped++;
    } else if (result == -EAGAIN) {
      rounds--;
    } else if (call == 0 && (result == -ENETDOWN || result == -ENXIO)) {
      return result;
    } else {
      break;
    }
  }
  return dropped * 2 + 1;
}
