package dev.weir.internal.engine.flow;

import dev.weir.internal.engine.link.Links;
import dev.weir.internal.engine.rule.FlowEvent;
import dev.weir.internal.engine.time.TimerHeap;
import dev.weir.internal.profile.FlowAction;

/**
 * The {@link Middlebox}'s one alarm: for events that reset or rebind a flow, busy or idle, and for
 * frames that rules delay. Like a frame's arrival, its work comes after all else that is due at the
 * instant, so that lookahead cannot change what it meets.
 */
final class FlowTimers {
  /** How many places of the flow table one turn looks at, if they are empty. */
  private static final int PLACES_PER_TURN = 16;

  private final Links links;
  private final Profiles profiles;
  private final Middlebox middlebox;
  private final RuleActions actions;
  private final Resets resets;
  private final Nat nat;
  private final TimerHeap heap;
  private TrackedFlow[] tracks;

  /** The first flow that has yet to hear of new events, since an idle one would not by itself. */
  private int untold;

  private long alarmNs = TrackedFlow.NEVER;

  FlowTimers(
      FlowLayer layer,
      Middlebox middlebox,
      TrackedFlow[] tracks,
      RuleActions actions,
      Resets resets,
      Nat nat) {
    this.middlebox = middlebox;
    this.tracks = tracks;
    this.actions = actions;
    this.resets = resets;
    this.nat = nat;
    links = layer.links;
    profiles = layer.profiles;
    heap = new TimerHeap(layer.flows.most);
    untold = tracks.length;
  }

  /** Goes on with a longer array that starts with the same flows. */
  void grow(TrackedFlow[] more) {
    untold = untold == tracks.length ? more.length : untold;
    tracks = more;
  }

  /** Takes note of a generation, which may have events that strike. */
  void install(boolean strikes) {
    untold = strikes ? 0 : tracks.length;
    schedule();
  }

  /** Sets a connection's timer for the next event that strikes it. */
  void arm(TrackedFlow tracked) {
    long nextNs = TrackedFlow.NEVER;
    MiddleboxPlan plan = tracked.plan;
    for (int index = 0; plan != null && index < plan.events().length; index++) {
      nextNs = Math.min(nextNs, nextStrikeNs(tracked, plan.events()[index]));
    }
    setTimer(tracked, nextNs);
  }

  void cancel(TrackedFlow tracked) {
    setTimer(tracked, TrackedFlow.NEVER);
  }

  /** Moves the alarm to the first thing that is due. */
  void schedule() {
    long nextNs =
        untold < tracks.length ? links.nowNs() : Math.min(heap.nextNs(), actions.nextNs());
    if (nextNs != alarmNs) {
      if (alarmNs != TrackedFlow.NEVER) {
        links.cancelAlarm(Departures.MIDDLEBOX_ALARM);
      }
      if (nextNs != TrackedFlow.NEVER) {
        links.setAlarm(Departures.MIDDLEBOX_ALARM, nextNs);
      }
      alarmNs = nextNs;
    }
  }

  void onAlarm(long nowNs) {
    alarmNs = TrackedFlow.NEVER;
    if (links.nextWakeNs() > nowNs) {
      if (untold < tracks.length) {
        tellSome(nowNs);
      } else if (actions.nextNs() <= nowNs) {
        actions.releaseNext();
      } else {
        strike(tracks[heap.take()], nowNs);
      }
    }
    schedule();
  }

  private void tellSome(long nowNs) {
    for (int left = PLACES_PER_TURN; left > 0 && untold < tracks.length; left--) {
      Flow flow = tracks[untold++].flow;
      if (flow.listed) {
        profiles.refresh(flow, nowNs);
        middlebox.follow(flow);
        return;
      }
    }
  }

  private void strike(TrackedFlow tracked, long nowNs) {
    tracked.timerNs = TrackedFlow.NEVER;
    MiddleboxPlan plan = tracked.plan;
    if (plan == null || tracked.generation != profiles.generation()) {
      return;
    }
    for (FlowEvent event : plan.events()) {
      FlowAction action = event.script().action();
      if (nextStrikeNs(tracked, event) != nowNs) {
        continue;
      } else if (action.rebind() != null) {
        nat.rebind(tracked, action.rebind());
      }
      if (action.reset() && tracked.isTcp()) {
        tracked.resetBy = event.script().number();
        resets.reset(tracked, TrackedFlow.Reset.AT_ONCE, 0);
      }
    }
    tracked.struckNs = nowNs;
    tracked.struckGeneration = tracked.generation;
    arm(tracked);
  }

  private long nextStrikeNs(TrackedFlow tracked, FlowEvent event) {
    Flow flow = tracked.flow;
    if (!event.script().action().strikes()
        || !event.isFor(flow.aims)
        || flow.state == FlowState.CLOSED) {
      return TrackedFlow.NEVER;
    }
    long nowNs = links.nowNs();
    // What struck at this instant does not again, but an event may have come since.
    boolean struck = tracked.struckNs == nowNs && event.generation() <= tracked.struckGeneration;
    return event.nextStartNs(flow.startNs, struck ? nowNs + 1 : nowNs);
  }

  private void setTimer(TrackedFlow tracked, long timeNs) {
    if (timeNs != tracked.timerNs) {
      if (tracked.timerNs != TrackedFlow.NEVER) {
        heap.cancel(tracked.flow.id);
      }
      if (timeNs != TrackedFlow.NEVER) {
        // Oldest first, since places in the table depend on other flows.
        heap.set(tracked.flow.id, timeNs, tracked.flow.number);
      }
      tracked.timerNs = timeNs;
      schedule();
    }
  }
}
