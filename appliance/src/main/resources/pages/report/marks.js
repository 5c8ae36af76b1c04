// Drops, events and changes: what is marked on every chart, and listed in lanes below them.

import { countText, words } from "../shared/format.js";
import { themeColour } from "../shared/plot.js";
import { scatter, spans } from "./reduce.js";

const MOST_NAMED_CHANGES = 12;

function laneName({ measure, event, samples }) {
  if (measure === "event") return event < 0 ? "one-off event" : `event ${event}`;
  const kind = measure.startsWith("drop_") ? `dropped: ${measure.slice(5)}` : words(measure);
  return `${kind.replace("ecn", "ECN")} (${countText(samples)})`;
}

const isMark = ({ measure }) => /^(drop_|event|retransmission|ecn_mark)/.test(measure);

/** The marks in view. A lane has `times` for single frames, or `spans` for an event. */
export function findMarks(plotted, view) {
  const lanes = plotted.flatMap((track) =>
    track.series
      .filter(isMark)
      .sort((one, other) => one.measure.localeCompare(other.measure) || one.event - other.event)
      .map((series) => ({
        track,
        name: laneName(series),
        isDrop: series.measure.startsWith("drop_"),
        spans: series.measure === "event" ? spans(series, track.shift, view) : [],
        times: series.measure === "event" ? [] : scatter(series, track.shift, view, [0, 1e15])[0],
      })),
  );
  const changes = new Map();
  for (const { flow, shift } of plotted) {
    for (const { time_ns: timeNs, text } of flow.run.changes) {
      const time = (timeNs - flow.start_ns) / 1e9 + shift;
      if (timeNs > flow.run.first_frame_ns && time >= view.from && time <= view.to) {
        changes.set(time.toFixed(6) + text, { time, text });
      }
    }
  }
  return { lanes, changes: [...changes.values()] };
}

function paint(plot, draw) {
  const { ctx: pen, bbox: box } = plot;
  pen.save();
  pen.beginPath();
  pen.rect(box.left, box.top, box.width, box.height);
  pen.clip();
  draw(pen, box, (time) => plot.valToPos(time, "x", true), devicePixelRatio);
  pen.restore();
}

/** Shades the time during which an event shaped any flow that is plotted. */
export function shadeEvents(plot, { lanes }) {
  paint(plot, (pen, box, place) => {
    pen.fillStyle = "#8894a422";
    pen.beginPath();
    for (const [start, end] of lanes.flatMap((lane) => lane.spans)) {
      pen.rect(place(start), box.top, Math.max(1, place(end) - place(start)), box.height);
    }
    pen.fill();
  });
}

/** A triangle along the top for each drop, and a line for each change. */
export function markDropsAndChanges(plot, { lanes, changes }, named) {
  paint(plot, (pen, box, place, pixel) => {
    for (const lane of lanes.filter((each) => each.isDrop)) {
      pen.fillStyle = lane.track.colour;
      pen.beginPath();
      for (const time of lane.times) {
        pen.moveTo(place(time) - 3 * pixel, box.top);
        pen.lineTo(place(time) + 3 * pixel, box.top);
        pen.lineTo(place(time), box.top + 6 * pixel);
      }
      pen.fill();
    }
    pen.fillStyle = themeColour("muted");
    pen.textAlign = "left";
    pen.font = `${11 * pixel}px system-ui, sans-serif`;
    changes.forEach(({ time, text }, index) => {
      pen.fillRect(place(time), box.top, pixel, box.height);
      if (named && changes.length <= MOST_NAMED_CHANGES) {
        const top = box.top + (16 + (index % 4) * 13) * pixel;
        pen.fillText(text.slice(0, 48), place(time) + 4 * pixel, top);
      }
    });
  });
}

/** Draws each lane in a row of its own, with its name above it. */
export function drawLanes(plot, lanes) {
  paint(plot, (pen, box, place, pixel) => {
    pen.font = `${11 * pixel}px system-ui, sans-serif`;
    pen.textAlign = "left";
    pen.textBaseline = "top";
    lanes.forEach((lane, row) => {
      const top = box.top + (row * box.height) / lanes.length;
      pen.fillStyle = themeColour("muted");
      pen.fillText(`${lane.name} · ${lane.track.name}`, box.left + 4 * pixel, top + 2 * pixel);
      pen.fillStyle = lane.track.colour;
      for (const [start, end] of [...lane.spans, ...lane.times.map((time) => [time, time])]) {
        const width = Math.max(1.5 * pixel, place(end) - place(start));
        pen.fillRect(place(start), top + 15 * pixel, width, 7 * pixel);
      }
    });
  });
}
