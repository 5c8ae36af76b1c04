package dev.weir.internal.linux.socket;

import java.util.concurrent.atomic.AtomicLong;

/** The frames lost on one port, across all the sockets it has had. Any thread. */
final class Drops {
  final AtomicLong receiving = new AtomicLong();
  final AtomicLong sending = new AtomicLong();
}
