package dev.weir.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.internal.control.protocol.ControlException;
import dev.weir.internal.control.protocol.Current;
import dev.weir.internal.control.protocol.FlowList;
import dev.weir.internal.control.protocol.FlowOrder;
import dev.weir.internal.control.protocol.History;
import dev.weir.internal.control.protocol.Outcome;
import dev.weir.internal.control.protocol.Problem;
import dev.weir.internal.control.protocol.Problem.Code;
import dev.weir.internal.control.protocol.Request;
import dev.weir.internal.control.protocol.Status;
import dev.weir.internal.engine.Change;
import dev.weir.internal.engine.flow.FlowRecord;
import dev.weir.internal.profile.Scenario;
import dev.weir.internal.profile.read.flags.OneOffEvent;
import dev.weir.internal.profile.source.Conditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllerTest {
  private static final OneOffEvent BLACKOUT =
      OneOffEvent.ofFlags(null, null, Map.of("blackout", "true", "for", "3s"));

  @TempDir private Path folder;
  private Rig rig;

  @BeforeEach
  void start() {
    rig = new Rig(folder).start();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  /** The problem, having checked that neither the wire, the state nor the disk has changed. */
  private Problem refused(Request.Change change) throws IOException {
    StateKeeper.InForce before = rig.controller.inForce();
    int changes = rig.bridge.changes.size();
    String saved = Files.readString(rig.file);
    Problem problem =
        catchThrowableOfType(ControlException.class, () -> rig.change(change)).problem();
    assertThat(rig.controller.inForce()).isSameAs(before);
    assertThat(rig.bridge.changes).hasSize(changes);
    assertThat(rig.file).hasContent(saved);
    return problem;
  }

  @Test
  void aChangeIsOnTheDiskBeforeItIsOnTheWire() {
    rig.bridge.beforeChange = () -> assertThat(rig.file).content().contains("77ms");
    assertThat(rig.apply(77, null).revision()).isEqualTo(2);
    assertThat(rig.bridge.changes)
        .containsExactly(new Change.Apply(rig.controller.inForce().scenario()));
    assertThat(rig.log).containsExactly("revision 2: apply by tester: --delay 77ms");
  }

  @Test
  void aMistakeComesBackWithFileLineAndCause() throws IOException {
    String text = "profiles:\n  - name: a\n    both: {delay: 40}\n";
    Problem problem = refused(Request.Apply.of(Conditions.ofText("mine.yaml", text)));
    assertThat(problem.code()).isEqualTo(Code.BAD_INPUT);
    assertThat(problem.file()).isEqualTo("mine.yaml");
    assertThat(problem.line()).isEqualTo(3);
    assertThat(problem.cause()).contains("40ms").doesNotContain("mine.yaml");
  }

  @Test
  void noPathThatAClientNamesIsOpened() throws IOException {
    String trace = Files.writeString(folder.resolve("good.trace"), "1\n").toString();
    String profile = Files.writeString(folder.resolve("good.yaml"), "profiles: []").toString();
    Map<String, String> flags = Map.of("rate", "{trace: " + trace + "}");
    refused(Request.Apply.of(Conditions.ofFlags(flags)));
    refused(new Request.Event(OneOffEvent.ofFlags(null, null, flags), null, null));
    assertThat(refused(Request.Apply.of(Conditions.ofText(profile, null))).cause())
        .contains("opens no file");
    assertThat(refused(Request.Apply.of(Conditions.ofText(profile, ""))).cause())
        .contains("nothing in it");
    rig.change(Request.Apply.of(Conditions.ofFlags(flags).withFiles(Map.of(trace, "1\n"))));
    assertThat(rig.ask(new Request.Show(), Current.class).hops().get(0).up().rateBitsPerSecond())
        .isBetween(12_000_000L, 12_200_000L);
  }

  @Test
  void whatTheEngineRefusesIsTakenOffTheDisk() throws IOException {
    rig.bridge.beforeChange =
        () -> {
          throw new IllegalArgumentException("no room");
        };
    assertThat(refused(Request.Apply.of(Rig.delay(5))).cause()).isEqualTo("no room");
  }

  @Test
  void whatCannotBeSavedIsNotApplied() throws IOException {
    Files.createDirectories(folder.resolve("state.json.new/in-the-way"));
    assertThat(refused(Request.Apply.of(Rig.delay(5))).code()).isEqualTo(Code.FAILED);
  }

  @Test
  void conditionsAreLiftedOnAFullDiskAndSavedOnceThereIsRoom() throws IOException {
    rig.apply(5, null);
    rig.apply(6, null);
    Path obstacle = Files.createDirectories(folder.resolve("state.json.new/in-the-way"));
    for (Request.Change lifting :
        List.of(
            new Request.Rollback(null, null),
            new Request.Clear(null, null),
            new Request.Bypass(true, null, null))) {
      assertThat(rig.change(lifting).warnings()).anyMatch(each -> each.contains("not saved"));
    }
    assertThat(rig.delayMs()).isZero();
    assertThat(rig.bridge.changes).endsWith(new Change.Bypass(true));
    assertThat(rig.control().saved()).isFalse();
    assertThatThrownBy(() -> rig.change(new Request.Bypass(false, null, null)))
        .hasMessageContaining("cannot save");

    Files.delete(obstacle);
    rig.pass(Duration.ofSeconds(2));
    assertThat(rig.control().saved()).isTrue();
    assertThat(rig.start().delayMs()).isZero();
    assertThat(rig.controller.inForce().state().bypass()).isTrue();
  }

  @Test
  void captureLastsUntilItIsTurnedOff() {
    rig.apply(4, null);
    rig.configured = rig.configured.withCapture(true);
    assertThat(isCapturing(rig::start)).as("asked for beside saved conditions").isTrue();
    assertThat(isCapturing(() -> rig.apply(5, null))).isTrue();
    assertThat(isCapturing(() -> rig.change(new Request.Clear(null, null)))).isTrue();
    assertThat(isCapturing(rig::rollBack)).isTrue();
    assertThat(isCapturing(() -> rig.change(Request.Apply.of(Rig.delay(6).withCapture(false)))))
        .isFalse();
    assertThat(isCapturing(rig::rollBack)).isFalse();

    Conditions captured = Rig.delay(7).withCapture(true);
    assertThat(isCapturing(() -> rig.change(new Request.Apply(captured, "1s", false, null, null))))
        .isTrue();
    assertThat(isCapturing(() -> rig.pass(Duration.ofSeconds(1)))).isFalse();
  }

  private boolean isCapturing(Runnable change) {
    change.run();
    return rig.controller.inForce().scenario().profiles().get(0).capture();
  }

  @Test
  void theSecondOfTwoEditorsGetsAConflict() throws IOException {
    long seen = rig.control().revision();
    rig.change(new Request.Apply(Rig.delay(5), null, false, seen, null));
    for (Request.Change late :
        List.of(
            new Request.Apply(Rig.delay(6), null, false, seen, null),
            new Request.Clear(seen, null),
            new Request.Rollback(seen, null),
            new Request.Reload(seen, null),
            new Request.Event(BLACKOUT, seen, null),
            new Request.Bypass(true, seen, null))) {
      Problem problem = refused(late);
      assertThat(problem.code()).isEqualTo(Code.CONFLICT);
      assertThat(problem.revision()).isEqualTo(seen + 1);
    }
  }

  @Test
  void aDryRunGivesTheArithmeticAndChangesNothing() {
    Conditions large = Conditions.ofFlags(Map.of("delay", "100ms", "rate", "1Gbit"));
    Outcome outcome = rig.change(new Request.Apply(large, null, true, null, null));
    assertThat(outcome.warnings()).anyMatch(warning -> warning.contains("--memory"));
    assertThat(outcome.memory().neededBytes()).isGreaterThan(2 * 12_500_000L);
    assertThat(outcome.memory().availableBytes()).isEqualTo(1024 * 2048);
    assertThat(outcome.revision()).isEqualTo(1);
    assertThat(rig.bridge.changes).isEmpty();
  }

  @Test
  void rollbackWalksBackTenTimesAndThenRefuses() throws IOException {
    for (int delayMs = 2; delayMs <= 20; delayMs++) {
      rig.apply(delayMs, null);
    }
    rig.change(new Request.Clear(null, null));
    assertThat(rig.bridge.changes).last().isEqualTo(new Change.Apply(Scenario.EMPTY));
    for (int delayMs = 20; delayMs > 10; delayMs--) {
      assertThat(rig.control().rollbackTo()).isEqualTo("--delay " + delayMs + "ms");
      rig.rollBack();
      assertThat(rig.delayMs()).isEqualTo(delayMs);
    }
    assertThat(refused(new Request.Rollback(null, null)).code()).isEqualTo(Code.CONFLICT);
  }

  @Test
  void theLastPermanentConditionsReturnHoweverManyTemporaryOnesCameBetween() {
    rig.apply(2, null);
    for (int count = 0; count < 15; count++) {
      rig.apply(3, "24h");
    }
    assertThat(rig.apply(4, "2h").expiresAt()).isEqualTo("2030-01-01T02:00:00Z");
    rig.pass(Duration.ofHours(2).minusMillis(1));
    assertThat(rig.delayMs()).isEqualTo(4);
    rig.pass(Duration.ofMillis(1));
    assertThat(rig.delayMs()).isEqualTo(2);
    assertThat(rig.bridge.changes)
        .last()
        .isEqualTo(new Change.Apply(rig.controller.inForce().scenario()));
    assertThat(rig.history()).last().extracting(History.Entry::action).isEqualTo("expire");
  }

  @Test
  void aRollbackSkipsConditionsWhoseTimeIsOver() {
    rig.apply(2, "1h");
    rig.apply(3, null);
    rig.pass(Duration.ofHours(1));
    rig.rollBack();
    assertThat(rig.delayMs()).isEqualTo(1);
  }

  @Test
  void anEventIsLoggedWithoutANewRevision() {
    assertThat(rig.change(new Request.Event(BLACKOUT, 1L, "drill")).revision()).isEqualTo(1);
    assertThat(((Change.Fire) rig.bridge.changes.get(0)).event().length())
        .isEqualTo(3_000_000_000L);
    assertThat(rig.history())
        .last()
        .isEqualTo(
            new History.Entry(
                1, "2030-01-01T00:00:00Z", "tester", "event", "--blackout --for 3s", "drill"));
  }

  @Test
  void statusListsEventsUntilTheConditionsChange() {
    rig.change(new Request.Event(BLACKOUT, null, null));
    rig.change(new Request.Bypass(false, null, null));
    assertThat(rig.control().events()).hasSize(1);
    rig.apply(2, null);
    assertThat(rig.control().events()).isEmpty();
  }

  private Outcome fire(String text) {
    return rig.change(new Request.Event(OneOffEvent.ofText(null, null, text), null, null));
  }

  private List<Long> running() {
    return rig.control().events().stream()
        .filter(event -> !event.over())
        .map(Status.Event::id)
        .toList();
  }

  @Test
  void anEventIsOverWhenItsTimeIsUpOrItIsCancelled() throws IOException {
    assertThat(fire("{at: 1s, for: 2s, refuse: true}").id()).isOne();
    fire("{reset: true}");
    fire("{both: {blackout: true}}");
    fire("{every: 1s, rebind: port}");
    rig.pass(Duration.ofMillis(2999));
    assertThat(running()).containsExactly(1L, 3L, 4L);
    rig.pass(Duration.ofMillis(2));
    assertThat(rig.change(new Request.Cancel(3L, null, null)).warnings()).isEmpty();
    assertThat(rig.bridge.changes).last().isEqualTo(new Change.Cancel(3));
    assertThat(running()).containsExactly(4L);
    assertThat(rig.control().revision()).isOne();
    refused(new Request.Cancel(5L, null, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "flow": 0, "flags": {"reset": "true"}                   | count from 1
          "flow": 99999, "flags": {"reset": "true"}               | no flow 99999
          "match": "tcp prot 1", "flags": {"reset": "true"}       | bad filter
          "match": "tcp", "flags": {"rate": "-1Mbit"}             | give a value
          "match": "tcp", "hop": "link", "flags": {"loss": "1%"}  | a hop of its own
          "flags": {"reset": "true", "direction": "up"}           | acts on whole flows
          "flags": {"reset": "true", "for": "1s"}                 | once at each start
          """)
  void aBadTargetOrActionIsRefusedAndUsesNoId(String fields, String cause) {
    String request = "{\"version\": 1, \"command\": \"event\", \"event\": {" + fields + "}}";
    assertThat(rig.say(request).at("/error/message").asText()).contains(cause);
    assertThat(fire("{reset: true}").id()).isOne();
  }

  @Test
  void eventsThatAreOverNeverPushOutOneThatRuns() {
    fire("{both: {blackout: true}}");
    for (int count = 0; count < 40; count++) {
      fire("{for: 1ms, extra_rtt: 1ms}");
      rig.pass(Duration.ofMillis(5));
    }
    for (int count = 1; count < Change.Fire.KEPT; count++) {
      fire("{for: 1h, extra_rtt: 1ms}");
    }
    fire("{reset: true}");
    fire("{reset: true}");
    assertThat(running()).hasSize(Change.Fire.KEPT).contains(1L);
    assertThat(rig.bridge.changes).noneMatch(change -> ((Change.Fire) change).ends().contains(1L));
    assertThat(fire("{for: 1h, extra_rtt: 1ms}").warnings())
        .containsExactly("event 1 has ended, as at most 16 run at once");
    assertThat(rig.control().events()).hasSize(Change.Fire.KEPT).noneMatch(Status.Event::over);
  }

  @Test
  void applyingUnderBypassWarns() {
    rig.change(new Request.Bypass(true, null, null));
    assertThat(rig.apply(2, null).warnings()).singleElement().asString().contains("bypass is on");
  }

  @Test
  void aNoteCannotForgeALineOfTheLog() {
    rig.change(new Request.Clear(null, "x\nweir: revision 9\033[2J"));
    assertThat(rig.log).singleElement().asString().doesNotContain("\n", "\033");
  }

  @Test
  @Timeout(60)
  void statusDoesNotWaitForAChange() {
    rig.bridge.beforeChange =
        () ->
            assertThat(CompletableFuture.supplyAsync(rig::control).join().revision()).isEqualTo(1);
    assertThat(rig.apply(2, null).revision()).isEqualTo(2);
  }

  @Test
  void aStoppingBridgeTakesNoChange() throws IOException {
    rig.controller.stop();
    assertThat(refused(new Request.Clear(null, null)).code()).isEqualTo(Code.BUSY);
  }

  @Test
  void conditionsThatComeBackAreDatedByTheirReturn() {
    rig.apply(2, null);
    rig.apply(3, null);
    rig.pass(Duration.ofHours(1));
    rig.rollBack();
    rig.pass(Duration.ofHours(1));
    rig.change(new Request.Bypass(true, null, null));
    assertThat(rig.control().appliedAt()).startsWith("2030-01-01T01:00");

    rig.apply(4, "1h");
    rig.pass(Duration.ofHours(1));
    assertThat(rig.control().appliedAt()).startsWith("2030-01-01T03:00");
    assertThat(rig.control().appliedBy()).isEqualTo("(weir)");
  }

  @Test
  void flowsAreFilteredSortedAndCut() {
    for (int flow = 1; flow <= 100; flow++) {
      String profile = flow % 2 == 0 ? "even" : null;
      long bytes = flow * 37 % 101;
      rig.bridge.flows.add(
          new FlowRecord(
              flow, profile, 0, "udp", "", 1, "", 2, "", "open", 0, 0, 1, bytes, 0, 0, 0, 0, 0));
    }
    FlowList largest = rig.ask(Request.Flows.first(null, 3), FlowList.class);
    assertThat(largest.total()).isEqualTo(100);
    assertThat(largest.flows()).extracting(FlowRecord::upBytes).containsExactly(100L, 99L, 98L);
    FlowList oldest =
        rig.ask(new Request.Flows(FlowOrder.FLOW, true, 2, 0, "even", null, false), FlowList.class);
    assertThat(oldest.total()).isEqualTo(50);
    assertThat(oldest.flows()).extracting(FlowRecord::flow).containsExactly(2L, 4L);
    assertThatThrownBy(() -> rig.ask(Request.Flows.first(null, 10_001), FlowList.class))
        .hasMessageContaining("--limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hello | bad_request | one JSON object
          [1] | bad_request | one JSON object
          {'command':'status'} | unsupported_version | version 1
          {'version':2,'command':'status'} | unsupported_version | version 1
          {'version':1,'command':'stauts'} | bad_request | did you mean status
          {'version':1,'command':'apply'} | bad_request | needs the field conditions
          {'version':1,'command':'apply','conditions':{},'dry-run':true} | bad_request | did you mean dry_run
          {'version':1,'command':'apply','conditions':{'prest':'lte'}} | bad_request | conditions.prest
          {'version':1,'command':'apply','conditions':{'flags':{'delay':null}}} | bad_request | conditions
          {'version':1,'command':'apply','conditions':{},'ttl':5} | bad_input | needs a unit
          {'version':1,'command':'apply','conditions':{},'ttl':'0s'} | bad_input | --ttl
          {'version':1,'command':'clear','dry_run':true} | bad_request | no field 'dry_run'
          {'version':1,'command':'bypass'} | bad_request | needs the field on
          {'version':1,'command':'bypass','on':''} | bad_request | field
          {'version':1,'command':'event','event':{}} | bad_input | does nothing
          {'version':1,'command':'flows','sort':'colour'} | bad_request | 'sort'
          """)
  void aBadRequestIsExplainedAndChangesNothing(String request, String code, String words) {
    var error = rig.say(request.replace('\'', '"')).path("error");
    assertThat(error.path("code").asText()).isEqualTo(code);
    assertThat(error.path("message").asText()).contains(words);
    assertThat(rig.bridge.changes).isEmpty();
  }
}
