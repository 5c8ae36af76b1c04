package dev.weir.internal.config;

import dev.weir.internal.filter.FilterCompiler;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import dev.weir.internal.profile.Hop;
import dev.weir.internal.profile.Limits;
import dev.weir.internal.profile.LinkSettings;
import dev.weir.internal.profile.Profile;
import dev.weir.internal.profile.Queue;
import dev.weir.internal.profile.QueueLimit;
import dev.weir.internal.profile.Rate;
import dev.weir.internal.profile.Scenario;
import dev.weir.internal.profile.Scope;
import dev.weir.internal.profile.Shift;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads flow-disruptor files as they are. What does nothing there is left out here, with a warning.
 * An instance reads one profile.
 */
final class DisruptorReader {
  private static final Pattern START = Pattern.compile("(?i)[\\s\\h]*profile[\\s\\h:]*[{<]");
  private static final int KILO = 3;
  private static final int NANO = 9;

  private final DisruptorMessage source;
  private final List<String> warnings;
  private final List<Event> events = new ArrayList<>();
  private final LinkSettings up;
  private final LinkSettings down;

  private DisruptorReader(DisruptorMessage source, List<String> warnings) {
    this.source = source;
    this.warnings = warnings;
    up = link(source.child("uplink"));
    down = link(source.child("downlink"));
  }

  /** Whether a text opens with a {@code profile} message, which no YAML profile does. */
  static boolean recognises(String text) {
    String start =
        text.lines()
            .map(line -> line.split("#", 2)[0])
            .filter(line -> !line.isBlank())
            .limit(2)
            .collect(Collectors.joining(" "));
    return START.matcher(start).lookingAt();
  }

  static Reading read(String file, String text, FilterCompiler filters) {
    List<String> warnings = new ArrayList<>();
    Map<String, Profile> profiles = new LinkedHashMap<>();
    for (DisruptorMessage message : DisruptorMessage.parse(file, text).children("profile")) {
      if (profiles.size() == Limits.PROFILES) {
        throw message.error("", "more than the limit of " + Limits.PROFILES + " profiles");
      }
      Profile profile = new DisruptorReader(message, warnings).profile(filters);
      if (profiles.put(profile.name(), profile) != null) {
        throw message.error(
            "id", "two profiles are named " + Words.quote(profile.name()) + "; rename one");
      }
    }
    List<String> notes = new ArrayList<>();
    if (profiles.values().stream().anyMatch(profile -> profile.targetRttNs() > 0)) {
      notes.add("flow-disruptor counts only the server's leg toward target_rtt; Weir counts both");
    }
    return new Reading(Scenario.of(profiles.values().toArray(Profile[]::new)), warnings, notes);
  }

  private Profile profile(FilterCompiler filters) {
    if (!source.has("id")) {
      throw source.error("", "a profile needs an id, such as id: \"slow\"");
    }
    source.children("timed_event").forEach(this::addTimed);
    for (String direction : List.of("downlink", "uplink")) {
      DisruptorMessage link = source.child(direction);
      if (link != null) {
        link.children("volume_event")
            .forEach(event -> addVolume(event, direction.equals("uplink")));
      }
    }
    Hop hop = new Hop(Hop.DEFAULT_NAME, Scope.FLOW, up, down, events);
    Profile named =
        source
            .check("id", () -> Profile.of(source.text("id"), hop))
            .withDirection(Profile.Direction.INITIATOR)
            .withHandshakeOnly(true)
            .withCapture(source.isTrue("dump_pcap"));
    Profile matched =
        source.check(
            "filter", () -> named.withMatch(ProfileReader.compile(source.text("filter"), filters)));
    return source.check("target_rtt", () -> matched.withTargetRttNs(source.timeNs("target_rtt")));
  }

  private LinkSettings link(@Nullable DisruptorMessage link) {
    if (link == null) {
      return LinkSettings.PERFECT;
    } else if (!link.has("throughput_kbps")) {
      if (link.has("max_queue_bytes")) {
        warnings.add(link.warning("max_queue_bytes", "it does nothing without throughput_kbps"));
      }
      return LinkSettings.PERFECT;
    }
    Rate rate =
        link.check("throughput_kbps", () -> new Rate.Fixed(link.scaled("throughput_kbps", KILO)));
    Queue queue = Queue.dropTail(new QueueLimit.Unlimited());
    if (link.has("max_queue_bytes")) {
      QueueLimit limit =
          link.check("max_queue_bytes", () -> new QueueLimit.Bytes(link.bytes("max_queue_bytes")));
      queue = new Queue(limit, Queue.Discipline.DROPTAIL, false, Queue.Counts.BACKLOG);
    }
    return LinkSettings.builder().rate(rate).queue(queue).build();
  }

  private void addTimed(DisruptorMessage event) {
    DisruptorMessage rtt = holder(event, "extra_rtt");
    add(
        event,
        Event.Clock.FLOW,
        new long[] {
          event.timeNs("trigger_time"), event.timeNs("duration"), event.timeNs("repeat_interval")
        },
        effect(holder(event, "uplink").child("uplink"), up, event, 0),
        effect(
            holder(event, "downlink").child("downlink"),
            down,
            event,
            rtt.scaled("extra_rtt", NANO)));
  }

  // The message that has a field of a timed event's effect: the effect, or the event itself.
  private static DisruptorMessage holder(DisruptorMessage event, String field) {
    DisruptorMessage effect = event.child("effect");
    if (effect == null || !effect.has(field)) {
      return event;
    } else if (event.has(field)) {
      throw event.error(field, "it is given inside effect too; keep one");
    }
    return effect;
  }

  private void addVolume(DisruptorMessage event, boolean upward) {
    long active = event.bytes("active_for_bytes");
    long pause = event.bytes("repeat_after_bytes");
    Effect effect = effect(event.child("effect"), upward ? up : down, event, 0);
    add(
        event,
        Event.Clock.VOLUME,
        new long[] {event.bytes("trigger_at_bytes"), active, pause == 0 ? 0 : active + pause},
        upward ? effect : Effect.NONE,
        upward ? Effect.NONE : effect);
  }

  private Effect effect(
      @Nullable DisruptorMessage change, LinkSettings link, DisruptorMessage event, long delayNs) {
    long asked = change == null ? 0 : change.scaled("throughput_kbps_change", KILO);
    if (change != null && asked != 0 && link.rate() == null) {
      warnings.add(
          change.warning("throughput_kbps_change", "it does nothing without throughput_kbps"));
    }
    long bitsPerSecond = link.rate() == null ? 0 : asked;
    long dropBytes = change == null ? 0 : change.bytes("drop_bytes");
    return event.check(
        "",
        () ->
            new Effect(
                Set.of(),
                LinkSettings.PERFECT,
                new Shift(bitsPerSecond, delayNs, 0, 0, 0, 0, 0),
                0,
                dropBytes,
                false,
                false));
  }

  private void add(
      DisruptorMessage event, Event.Clock clock, long[] when, Effect upward, Effect downward) {
    if (upward.equals(Effect.NONE) && downward.equals(Effect.NONE)) {
      warnings.add(event.warning("", "this event changes nothing, so it is left out"));
      return;
    } else if (events.size() == Limits.EVENTS) {
      throw event.error("", "more than the limit of " + Limits.EVENTS + " events in one profile");
    }
    long length = EventReader.onlyDrops(upward) && EventReader.onlyDrops(downward) ? 0 : when[1];
    int number = events.size() + 1;
    events.add(
        event.check(
            "", () -> new Event(number, clock, when[0], length, when[2], upward, downward, 0)));
  }
}
