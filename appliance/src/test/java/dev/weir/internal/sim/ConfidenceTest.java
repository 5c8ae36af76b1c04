package dev.weir.internal.sim;

import static dev.weir.internal.sim.Topologies.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.api.Result.Delivery;
import dev.weir.api.Simulation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The confidence interval is Wilson's, and stays honest when messages share their fate. */
class ConfidenceTest {
  // Wilson's score interval, from its closed form.
  @ParameterizedTest
  @CsvSource({"100, 50, 0.4038, 0.5962", "20, 0, 0.8389, 1", "20, 20, 0, 0.1611"})
  void independentMessagesGetWilsonsInterval(int count, int dropped, double low, double high) {
    String events = dropped == 0 ? "" : "{at: 0s, up: {drop: " + dropped + "p}}";
    Delivery delivery =
        run("links: [{line: 2, events: [%s]}]\ntraffic: [{from: n1, to: n2, count: %s}]"
                .formatted(events, count))
            .delivery();

    assertThat(delivery.low()).isCloseTo(low, within(0.0001));
    assertThat(delivery.high()).isCloseTo(high, within(0.0001));
  }

  // Taken as independent, losses in bursts of twenty would be covered in under half of the runs.
  @Test
  void itCoversTheTrueRatioUnderBurstsOfLoss() {
    Simulation simulation =
        Simulation.parse(
            """
            trials: 15
            limits: {memory: 1MiB}
            links: [{line: 2, loss: {mean: 20%, burst: 20}}]
            traffic: [{from: n1, to: n2, size: 10, count: 300, every: 1ms}]
            """);
    // The chain starts good, and closes on its mean by p + r = 1/80 + 1/20 of the gap each frame.
    double truth =
        IntStream.range(0, 300).mapToDouble(n -> 0.8 + 0.2 * Math.pow(15.0 / 16, n)).sum() / 300;

    long covered =
        IntStream.range(0, 200)
            .mapToObj(seed -> simulation.seed(seed).run().delivery())
            .filter(delivery -> delivery.low() <= truth && truth <= delivery.high())
            .count();

    assertThat(covered).isBetween(178L, 199L);
  }
}
