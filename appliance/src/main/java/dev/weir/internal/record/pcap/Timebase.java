package dev.weir.internal.record.pcap;

import java.math.BigInteger;

/** Turns the timestamps of one pcapng interface into nanoseconds since 1970. */
final class Timebase {
  /** The resolution of an interface that states none: microseconds. */
  static final int DEFAULT_RESOLUTION = 6;

  private static final BigInteger SECOND_NS = BigInteger.valueOf(PcapParser.SECOND_NS);

  private final BigInteger ticksPerSecond;
  private final long tickNs;
  private final long offsetSeconds;

  /** The resolution is a negative power of ten, or of two when its top bit is set. */
  Timebase(int resolution, long offsetSeconds) {
    ticksPerSecond = BigInteger.valueOf(resolution < 0x80 ? 10 : 2).pow(resolution & 0x7f);
    BigInteger[] tick = SECOND_NS.divideAndRemainder(ticksPerSecond);
    tickNs = tick[1].signum() == 0 ? tick[0].longValue() : 0;
    this.offsetSeconds = offsetSeconds;
  }

  /** The time of an unsigned count of ticks, rounded down. */
  long toNs(long ticks) throws Parser.Malformed {
    try {
      long sinceOffsetNs =
          tickNs != 0 && ticks >= 0
              ? Math.multiplyExact(ticks, tickNs)
              : new BigInteger(Long.toUnsignedString(ticks))
                  .multiply(SECOND_NS)
                  .divide(ticksPerSecond)
                  .longValueExact();
      long timeNs =
          Math.addExact(sinceOffsetNs, Math.multiplyExact(offsetSeconds, PcapParser.SECOND_NS));
      if (timeNs < 0) {
        throw new Parser.Malformed("its time is before 1970");
      }
      return timeNs;
    } catch (ArithmeticException overflow) {
      throw new Parser.Malformed("its time is after the year 2262");
    }
  }
}
