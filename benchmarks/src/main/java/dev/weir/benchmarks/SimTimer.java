package dev.weir.benchmarks;

import java.util.Scanner;

/** Prints the seconds of one {@link SimScaling} flood for each "NODES MESSAGES" that it reads. */
public final class SimTimer {
  private SimTimer() {}

  /** Runs until its input ends. */
  public static void main(String[] args) {
    Scanner input = new Scanner(System.in);
    while (input.hasNextInt()) {
      // So that no run pays for the garbage of a larger one before it.
      System.gc();
      System.out.println(SimScaling.seconds(input.nextInt(), input.nextInt()) + " seconds");
    }
  }
}
