package dev.weir.benchmarks.harness;

import java.util.List;

/** One benchmark, which gives one or more rows of the table. */
public interface Case {
  /** What it is called on the command line and in the table. */
  String name();

  /** How it measures, for the page. */
  String method();

  /** Measures, and throws when the work turns out not to be what the method says. */
  List<Row> run(Bench bench);
}
