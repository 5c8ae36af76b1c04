# Builds the benchmarks' endpoints into ../target/native.

CFLAGS ?= -O2 -g
STRICT := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror
OUT := ../target/native

.PHONY: all
all: $(OUT)/probe $(OUT)/flood

$(OUT)/probe: probe.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(STRICT) $< $(LDFLAGS) -o $@

# DPDK's headers are taken as system headers, so that only our own warnings are errors.
$(OUT)/flood: flood.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(STRICT) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libdpdk)) \
	  $< $(LDFLAGS) $(shell pkg-config --libs libdpdk) -o $@
