package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int weir(String... arguments) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2   | brigde                                     | no command 'brigde'. Did you mean bridge?
          2   | bridge --clinet a                          | Did you mean --client?
          2   | bridge --client a                          | --server is missing
          2   | bridge --client a --server b --io netmap   | 'netmap'
          2   | bridge --client a --server b --max-flows 0 | --max-flows: give 1 to
          2   | bridge --client a --server b --eal x       | add --io dpdk
          2   | bridge --client a --downlink_iface b       | named twice
          125 | lab                                        | COMMAND
          125 | lab --dealy 20ms true                      | Did you mean --delay?
          125 | lab --wait-port 80 true                    | add --serve
          125 | lab --late-limit 5 true                    | --late-limit
          125 | lab --port-mtu 500 true                    | --mtu narrows the path
          125 | lab --summary /nonexistent/run.json true   | there is no folder /nonexistent
          """)
  void aMistakeGetsOneLine(int status, String line, String told) {
    assertThat(weir(line.split(" "))).isEqualTo(status);
    assertThat(err.toString()).startsWith("weir: ").contains(told).hasLineCount(1);
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void withoutACommandItListsThem() {
    assertThat(weir()).isEqualTo(2);
    assertThat(err.toString()).contains("demo", "bridge", "doctor");
  }

  @Test
  void everyCommandHasHelp() {
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      assertThat(weir(command, "--help")).as(command).isZero();
      assertThat(out.toString()).contains("Usage: weir " + command);
    }
  }
}
