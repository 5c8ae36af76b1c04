package dev.weir.internal.record;

import dev.weir.internal.packet.FlowKey;
import dev.weir.internal.packet.Side;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code flows.jsonl}. A flow's client is the end that sends up.
 *
 * @param flow its place among all flows of the run, from 1
 * @param profile null when it crosses untouched
 * @param startNs engine time
 */
public record RecordedFlow(
    long flow,
    @Nullable String profile,
    String protocol,
    String client,
    int clientPort,
    String server,
    int serverPort,
    String vlan,
    long startNs,
    boolean captured) {

  /** The flow with a key, whose up frames arrive on {@code upSide}. */
  public static RecordedFlow of(
      long flow,
      @Nullable String profile,
      FlowKey key,
      int upSide,
      long startNs,
      boolean captured) {
    int downSide = Side.opposite(upSide);
    return new RecordedFlow(
        flow,
        profile,
        key.protocolName(),
        key.addressText(upSide),
        key.port(upSide),
        key.addressText(downSide),
        key.port(downSide),
        key.vlanText(),
        startNs,
        captured);
  }

  /** Such as {@code tcp 10.0.0.1:40000 > 10.0.0.2:443}. */
  public String describe() {
    String ends = endpoint(client, clientPort) + " > " + endpoint(server, serverPort);
    return protocol + " " + ends + (vlan.isEmpty() ? "" : " vlan " + vlan);
  }

  private String endpoint(String address, int port) {
    if (port == 0 || protocol.startsWith("icmp")) {
      return address;
    }
    return (address.contains(":") ? "[" + address + "]" : address) + ":" + port;
  }
}
