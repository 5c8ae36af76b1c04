package dev.weir.internal.lab;

import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.linux.namespace.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A machine for an ordinary user to run Weir on, and the outside that it reaches, each a namespace.
 * Redis and a stub resolver listen on the machine's loopback. Outside are the DNS server, which
 * knows {@code www.test} and {@code six.test}, a web server on port 80 and a UDP echo on port 7.
 */
final class Workstation implements AutoCloseable {
  private static final String SERVERS =
      """
      import http.server, socket, threading
      class Page(http.server.BaseHTTPRequestHandler):
          def do_GET(self):
              self.send_response(200)
              self.end_headers()
              self.wfile.write(b'hello from outside\\n')
      class Web(http.server.socketserver.ThreadingTCPServer):
          address_family = socket.AF_INET6
      threading.Thread(target=Web(('::', 80), Page).serve_forever).start()
      echo = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
      echo.bind(('::', 7))
      while True:
          echo.sendto(*echo.recvfrom(65536))
      """;

  private static final String DNSMASQ =
      "dnsmasq --conf-file=/dev/null --pid-file= --no-resolv --no-hosts --bind-interfaces ";

  private final Path folder;
  private final Namespace machine = new Namespace(true);
  private final Namespace outside = new Namespace();
  private final List<String> user;

  Workstation(Path folder) throws IOException {
    this.folder = folder;
    user = Weir.ordinaryUser(folder);
    machine.ip(
        "link add wan index 101 type veth peer name wan netns %s\n".formatted(outside.pid())
            + addresses(1)
            + "route add default via 192.0.2.2\n");
    outside.ip(addresses(2));
    Path resolver = Files.writeString(folder.resolve("resolv.conf"), "nameserver 127.0.0.53\n");
    machine.run("mount", "--bind", resolver.toString(), "/etc/resolv.conf");
    daemon(
        outside,
        DNSMASQ
            + "--listen-address=192.0.2.2 --local=/test/ --host-record=www.test,192.0.2.2"
            + " --host-record=six.test,2001:db8::2");
    daemon(machine, DNSMASQ + "--listen-address=127.0.0.53 --server=192.0.2.2");
    daemon(machine, "redis-server --bind 127.0.0.1 --save '' --pidfile /dev/null");
    Files.writeString(folder.resolve("servers.py"), SERVERS);
    daemon(outside, "python3 " + folder.resolve("servers.py"));
    Job.until(
        () ->
            machine.listensOn(6379)
                && machine.listensOn(53)
                && outside.listensOn(53)
                && outside.listensOn(7),
        () -> "the servers");
  }

  private static String addresses(int number) {
    return """
        link set dev lo up
        link set dev wan up
        address add 192.0.2.%1$s/24 dev wan
        address add 2001:db8::%1$s/64 dev wan nodad
        """
        .formatted(number);
  }

  private static void daemon(Namespace namespace, String command) {
    namespace.run("sh", "-c", command + " </dev/null >/dev/null 2>&1 &");
  }

  /** Starts a program as the user, with {@code weir} on the PATH, in a folder that is theirs. */
  Job start(String... command) {
    List<String> words = new ArrayList<>(List.of("env", "--chdir=" + folder));
    words.addAll(user);
    words.addAll(List.of(command));
    ProcessBuilder program = machine.command(words);
    program.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
    return new Job(program);
  }

  /** Runs Weir with options that are split at spaces, and more words that are not. */
  Job weir(String options, String... more) {
    return start(
        Stream.concat(Stream.of(("weir " + options).split(" ")), Stream.of(more))
            .toArray(String[]::new));
  }

  Namespace machine() {
    return machine;
  }

  @Override
  public void close() {
    machine.close();
    outside.close();
  }
}
