package dev.weir.internal.profile.read.flags;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.weir.internal.packet.bpf.FilterCompiler;
import dev.weir.internal.profile.Aim;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import dev.weir.internal.profile.Shift;
import dev.weir.internal.profile.read.trace.DiskFiles;
import dev.weir.internal.profile.read.trace.NamedFiles;
import dev.weir.internal.profile.read.yaml.EventReader;
import dev.weir.internal.profile.read.yaml.Fields;
import dev.weir.internal.profile.read.yaml.LinkEdits;
import dev.weir.internal.profile.read.yaml.LinkReader;
import dev.weir.internal.profile.read.yaml.ProfileReader;
import dev.weir.internal.profile.read.yaml.YamlNode;
import dev.weir.internal.profile.read.yaml.YamlReader;
import dev.weir.internal.profile.source.Conditions;
import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event for a running bridge, as the user asked for it, with the content of any file in it. The
 * control protocol and the journal carry it as JSON, where every field is optional.
 *
 * @param profile the profile that it acts on; null for all
 * @param hop the hop that it acts on; null for the first
 * @param flow the number of the one flow that it is for; null for any
 * @param match a filter on the first frames of the flows that it is for; null for any
 * @param text the event as in a profile, such as {@code {for: 3s, down: {blackout: true}}}; {@code
 *     at} counts from when it is applied and may be left out
 * @param flags in place of a text, values by key, from {@link #FLAGS}
 * @param files the content of each trace and table, by the name that is used for it
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record OneOffEvent(
    @Nullable String profile,
    @Nullable String hop,
    @Nullable Long flow,
    @Nullable String match,
    @Nullable String text,
    @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, String> flags,
    @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, String> files) {

  /** The keys that stand outside both, up and down. */
  private static final List<String> OWN_KEYS =
      Stream.concat(Stream.of("at", "for", "every", "extra_rtt"), EventReader.FLOW_KEYS.stream())
          .toList();

  /** Its own keys, the link keys and actions, and {@code direction}: both (default), up or down. */
  public static final List<String> FLAGS =
      Stream.of(OWN_KEYS, EventReader.LINK_KEYS, List.of("direction"))
          .flatMap(List::stream)
          .toList();

  private enum Direction {
    BOTH,
    UP,
    DOWN
  }

  public OneOffEvent {
    flags = Conditions.sorted(flags);
    files = Conditions.sorted(files);
  }

  /** An event from flags, such as {@code Map.of("blackout", "true", "for", "3s")}. */
  public static OneOffEvent ofFlags(
      @Nullable String profile, @Nullable String hop, Map<String, String> flags) {
    return new OneOffEvent(profile, hop, null, null, null, flags, Map.of());
  }

  /** An event from YAML or JSON. */
  public static OneOffEvent ofText(@Nullable String profile, @Nullable String hop, String text) {
    return new OneOffEvent(profile, hop, null, null, text, Map.of(), Map.of());
  }

  /**
   * This event with the files that it names read from the working directory. Never call it on an
   * event that another user sent.
   */
  public OneOffEvent loaded() {
    DiskFiles disk = new DiskFiles();
    read(disk);
    return new OneOffEvent(profile, hop, flow, match, text, flags, disk.texts());
  }

  /**
   * Its meaning. It opens no file.
   *
   * @throws InputException at the first mistake
   */
  public Event read() {
    return read(NamedFiles.of(files));
  }

  /**
   * The flows that it is for.
   *
   * @throws InputException at the first mistake
   */
  public Aim aim(FilterCompiler filters) {
    if (flow != null && flow < 1) {
      throw new InputException("--flow", 0, "flows count from 1; 'weir flows' lists them");
    } else if (flow != null && match != null) {
      throw new InputException("give --flow or --match, not both");
    } else if (hop != null && (flow != null || match != null)) {
      throw new InputException(
          "--hop", 0, "an event for some flows has a hop of its own; remove it");
    }
    return new Aim(
        flow == null ? 0 : flow,
        match == null ? null : ProfileReader.match(YamlNode.ofFlag("--match", match), filters));
  }

  private Event read(NamedFiles named) {
    if (text != null && !flags.isEmpty()) {
      throw new InputException("give the event as YAML or as flags, not both");
    }
    List<String> keys = new ArrayList<>(OWN_KEYS);
    keys.addAll(LinkEdits.DIRECTIONS);
    Fields fields =
        (text == null ? mappingOfFlags() : YamlReader.read("event", text))
            .fields("a one-off event", keys);
    Event event =
        EventReader.read(
            1,
            Event.Clock.RUN,
            fields.parse("at", Units::timeNs, 0L),
            fields,
            LinkEdits.ofDirections(fields, EventReader.LINK_KEYS),
            new LinkReader(named));
    if (hop != null && !event.actsOnLinks()) {
      throw new InputException("--hop", 0, "it has no effect, as the event acts on whole flows");
    } else if ((flow != null || match != null)
        && (lowers(event.up()) || lowers(event.down()) || event.extraRttNs() < 0)) {
      throw new InputException(
          "an event for some flows adds to their path, so it cannot lower a delay or chance, nor change a rate by + or -; give a value, such as --rate 1Mbit");
    }
    return event;
  }

  private static boolean lowers(Effect effect) {
    Shift by = effect.shift();
    return by.bitsPerSecond() != 0
        || DoubleStream.of(
                (double) by.delayNs(),
                (double) by.jitterNs(),
                by.loss(),
                by.duplicate(),
                by.corrupt(),
                by.reorder())
            .anyMatch(change -> change < 0);
  }

  private YamlNode mappingOfFlags() {
    Fields given = FlagReader.mapping(flags).fields("an event's flags", FLAGS);
    Map<String, YamlNode> event = new HashMap<>();
    Map<String, YamlNode> link = new TreeMap<>();
    for (String key : given.keys()) {
      if (!key.equals("direction")) {
        (OWN_KEYS.contains(key) ? event : link).put(key, given.get(key));
      }
    }
    if (link.isEmpty()
        && !given.has("extra_rtt")
        && EventReader.FLOW_KEYS.stream().noneMatch(given::has)) {
      throw new InputException("the event does nothing; give it an effect, such as --blackout");
    } else if (link.isEmpty()) {
      given.refuse(
          given.has("extra_rtt")
              ? "it has no effect, as extra_rtt is split between both; remove it"
              : "it has no effect, as the event acts on whole flows; remove it",
          "direction");
    }
    event.put(Words.of(given.choice("direction", Direction.BOTH)), YamlNode.ofEntries(link));
    return YamlNode.ofEntries(event);
  }

  /** One line for a log or a status. */
  public String describe() {
    List<String> words = new ArrayList<>();
    if (text != null) {
      words.add(text.strip().replaceAll("\\s+", " "));
    }
    flags.forEach(
        (key, value) ->
            words.add(Conditions.flagOf(key) + (value.equals("true") ? "" : " " + value)));
    if (flow != null) {
      words.add("for flow " + flow);
    }
    if (match != null) {
      words.add("for " + Words.quote(match));
    }
    if (profile != null) {
      words.add("on profile " + profile);
    }
    if (hop != null) {
      words.add("at hop " + hop);
    }
    return Words.printable(String.join(" ", words));
  }
}
