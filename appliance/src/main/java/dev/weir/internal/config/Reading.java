package dev.weir.internal.config;

import dev.weir.internal.profile.Scenario;
import java.util.List;

/**
 * What some {@link Conditions} mean.
 *
 * @param warnings what is allowed but is probably not what the user meant; show them always
 * @param notes where the result differs from that of the tool whose format was read
 */
public record Reading(Scenario scenario, List<String> warnings, List<String> notes) {
  public Reading {
    warnings = List.copyOf(warnings);
    notes = List.copyOf(notes);
  }

  static Reading of(Scenario scenario) {
    return new Reading(scenario, List.of(), List.of());
  }
}
