package dev.weir.internal.linux;

import jnr.ffi.annotations.IgnoreError;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;

/**
 * The functions of libweir.so, documented in native/src. A failure is a negative errno. Those that
 * the packet thread calls take at most six primitives, so that a call allocates nothing.
 */
@IgnoreError
public interface Shim {
  String strerror(int error);

  int close(int fd);

  int getAffinity(@Out byte[] mask, int bytes);

  int setAffinity(@In byte[] mask, int bytes);

  long map(long bytes);

  int unmap(long memory, long bytes);

  int eventOpen();

  int eventSignal(int fd);

  int await(long fds, int count, long timeoutNs);
}
