package dev.weir.internal.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.config.Presets;
import dev.weir.internal.control.ControlClient;
import dev.weir.internal.control.protocol.Protocol;
import dev.weir.internal.control.protocol.Request;
import dev.weir.internal.control.protocol.Status;
import dev.weir.internal.filter.FilterCompiler;
import dev.weir.internal.report.Assets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The routes that {@code openapi.yaml} describes. Thread-safe. */
final class Api {
  private static final String ROOT = "/api/v1/";

  private record PresetEntry(String name, String description, String source, String text) {}

  private final ControlClient client;
  private final SharedReads counters;
  // Listing flows makes the packet thread copy its table, so it is done less often.
  private final SharedReads flowTables;
  private final Downloads downloads;

  Api(ControlClient client, FilterCompiler filters) {
    this.client = client;
    counters = new SharedReads(client::call, Duration.ofMillis(100));
    flowTables = new SharedReads(client::call, Duration.ofMillis(500));
    downloads = new Downloads(() -> status().bridge().runFolder(), filters);
  }

  List<Route> routes() {
    return List.of(
        Route.reading(ROOT + "status", relay("status", counters)),
        Route.reading(ROOT + "conditions", this::conditions),
        Route.reading(
            ROOT + "flows", relay("flows", flowTables), "sort", "reverse", "limit", "profile"),
        Route.reading(ROOT + "history", relay("history", counters), "limit"),
        Route.reading(ROOT + "presets", Api::presets),
        change("apply", "ttl", "dry_run"),
        change("clear"),
        change("rollback"),
        change("reload"),
        change("event"),
        change("bypass", "on"),
        Route.download(ROOT + "token", exchange -> exchange.replyJson(200, Map.of("valid", true))),
        Route.download(ROOT + "flows/{flow}/capture", downloads::capture, "side"),
        Route.download(ROOT + "report", downloads::report, "flow"),
        Route.reading(ROOT + "openapi.yaml", Api::description),
        Route.reading("/metrics", exchange -> Metrics.serve(this::status, exchange)));
  }

  private Status status() {
    return Protocol.value(counters.read(new Request.Status()), Status.class);
  }

  private static Route.Handler relay(String command, SharedReads reads) {
    return exchange -> exchange.replyJson(200, reads.read(Requests.query(command, exchange)));
  }

  private Route change(String command, String... query) {
    return Route.change(
        ROOT + command,
        exchange -> exchange.replyJson(200, client.call(Requests.change(command, exchange))),
        Stream.concat(Stream.of(query), Stream.of("expected_revision", "note"))
            .toArray(String[]::new));
  }

  private void conditions(Exchange exchange) throws IOException {
    JsonNode current = counters.read(new Request.Show());
    exchange.setHeader("ETag", "\"" + current.path("revision").asLong() + "\"");
    exchange.replyJson(200, current);
  }

  private static void presets(Exchange exchange) throws IOException {
    List<PresetEntry> presets =
        Presets.all().stream()
            .map(
                each ->
                    new PresetEntry(each.name(), each.description(), each.source(), each.text()))
            .toList();
    exchange.replyJson(200, Map.of("presets", presets));
  }

  private static void description(Exchange exchange) throws IOException {
    byte[] text = Assets.text("openapi.yaml").getBytes(StandardCharsets.UTF_8);
    exchange.reply(200, "application/yaml", text);
  }
}
