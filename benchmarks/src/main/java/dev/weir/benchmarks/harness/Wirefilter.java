package dev.weir.benchmarks.harness;

import dev.weir.internal.linux.ns.Host;
import java.util.List;

/** Debian's wirefilter, which reads and writes the hosts' interfaces itself: they are taps. */
public final class Wirefilter {
  private Wirefilter() {}

  /** Joins the hosts of a network that is not cabled, with a delay each way. */
  public static void start(Bench bench, Network network, int delayMs) {
    // Its option cannot hold a plug's URL, but a file can; that spares it two relaying processes.
    String plugs =
        network.write("left", "tap://" + Network.CLIENT_PORT + "\n")
            + ":"
            + network.write("right", "tap://" + Network.SERVER_PORT + "\n");
    String cpu = "" + bench.forwarderCpu();
    network
        .start(List.of("taskset", "-c", cpu, "wirefilter", "-v", plugs, "-d", "" + delayMs))
        .await("starting");
    network.middle().ip(give(Network.CLIENT_PORT, network.client()));
    network.middle().ip(give(Network.SERVER_PORT, network.server()));
    network.configureHosts();
  }

  private static String give(String tap, Host host) {
    return "link set dev %s netns %s name eth0 address %s\n"
        .formatted(tap, host.namespace().pid(), host.mac());
  }
}
