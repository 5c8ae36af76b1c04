package dev.weir.internal.sim;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.SimulationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets its line, its cause and a fix. */
class BadTopologyTest {
  private static final String GOOD =
      """
      nodes: [alice, bob, carol]
      links: [{line: [alice, bob, carol]}]
      traffic: [{from: alice, to: bob}]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          links: [{between: [alice, bobb]}] | there is no node 'bobb'; did you mean bob?
          links: [{line: [alice, zed]}] | there is no node 'zed'; list it under nodes, or use alice
          traffic: [{from: alcie, to: bob}] | there is no node 'alcie'; did you mean alice?
          failures: [{node: dave}] | there is no node 'dave'
          failures: [{link: [alice, carol]}] | there is no link between alice and carol
          failures: [{at: 1s}] | either 'link: [a, b]' or 'node: a'
          failures: [{node: bob, for: 1s, every: 2s}] | repeat for ever; give the topology a duration
          defaults: {mtu: 0} | mtu must be between 1 and
          defaults: {mtu: {size: 16, oversize: split}} | leaves no room beside a header of 16
          defaults: {mtu: {size: 54, oversize: icmp}} | at least 68
          defaults: {queue: 10p} | no effect without a rate
          defaults: {delay: 1ms, both: {delay: 2ms}} | both directions override it
          defaults: {dealy: 1ms} | did you mean delay?
          links: [{between: [bob, bob]}] | joins 'bob' to itself
          links: [{line: [alice, bob, alice]}] | already makes a link between bob and alice
          links: [{delay: 1ms}] | one of between, line, star and random
          links: [] | the list is empty
          links: [{line: 100001}] | between 2 and 100,000
          links: [{random: {nodes: 10, links: 46}}] | between 9 and 45
          links: [{line: 3, each: [{}]}] | here are 1 for 2
          links: [{line: 3, permute: true}] | no effect without each
          nodes: [alice, all] | 'all' stands for every node
          nodes: [alice, alice] | listed twice
          nodes: [a b] | cannot name a node
          traffic: [{from: bob, to: bob}] | it is the sender too
          traffic: [{from: alice, to: bob, size: 65536}] | between 1 and 65,535 bytes
          traffic: [{from: alice, to: bob, size: 9}] | need 10 bytes
          traffic: [{from: alice, to: all}] | use 'protocol: flood'
          traffic: [{from: alice, to: bob, every: 1s}] | give a count
          traffic: [{from: alice, to: bob, every: 1000h, count: 100}] | after the trial ends
          traffic: [{from: alice, to: bob}, {from: alice, to: bob}] | give each a name
          trials: 0 | between 1 and 10,000,000
          protocol: flod | did you mean flood?
          protocol: {kind: flood, clamp: true} | no effect on flood
          expect: [{traffic: x, delivery: 1%}] | none is called 'x'; use alice to bob
          expect: [{known_failure: why}] | it expects nothing
          expect: [{latency: {min: 2s, max: 1s}}] | a max that is not below it
          expect: [{delivery: {about: 5%}}] | needs the key within
          limits: {memory: 1kB} | between 1MiB and 16GiB
          cases: [{name: x}, {name: x}] | two are named 'x'
          """)
  void aMistakeIsLocated(String line, String words) {
    String key = line.substring(0, line.indexOf(':') + 1);
    String others = GOOD.replaceFirst("(?m)^" + key + ".*", "");

    assertRefused(others + line, 4, words);
  }

  @Test
  void anMtuThatClampCannotUseIsLocated() {
    assertRefused(
        GOOD + "protocol: {kind: shortest_path, clamp: true}\ndefaults: {mtu: 10}", 2, "no room");
  }

  @Test
  void trafficMustStartWithinTheDuration() {
    assertRefused(
        GOOD.replace("to: bob", "to: bob, at: 2s") + "duration: 1s", 3, "the trial ends at 1s");
  }

  @Test
  void aProfileIsToldApart() {
    assertRefused("profiles: []", 1, "this is a profile");
  }

  private static void assertRefused(String yaml, int line, String words) {
    assertThatThrownBy(() -> Topologies.run(yaml))
        .isInstanceOf(SimulationException.class)
        .hasMessageStartingWith("topology:" + line + ": ")
        .hasMessageContaining(words);
  }
}
