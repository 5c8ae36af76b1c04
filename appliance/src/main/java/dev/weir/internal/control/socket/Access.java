package dev.weir.internal.control.socket;

/** Who may connect, besides root. The kernel enforces it through the socket file's mode. */
public enum Access {
  /** Only the user who runs Weir. */
  OWNER,
  /** Also the group {@code weir}, where it exists and the socket can be given to it. */
  GROUP
}
