package dev.weir.internal.record.pcap;

/**
 * Where a capture's packets were seen.
 *
 * @param index its place among the file's interfaces, from 0, across all sections
 * @param linkCode the link type as the file gives it
 * @param name such as {@code eth0}; empty when the file gives none
 */
public record CaptureInterface(int index, int linkCode, String name) {
  /** The only interface of a capture. */
  public static CaptureInterface of(LinkType type) {
    return new CaptureInterface(0, type.code(), "");
  }
}
