// Joins the report's parts, and keeps the zoom.

import { byId, element, swatch } from "../shared/dom.js";
import { drawCharts } from "./charts.js";
import { readRuns, unpackSeries } from "./data.js";
import { FlowTable, directionOf } from "./flows.js";
import { showRuns } from "./runs.js";

const SHORTEST_VIEW = 1e-5;

const allRuns = readRuns();
showRuns(allRuns);
await unpackSeries(allRuns);

const flowTable = new FlowTable(allRuns, redrawAll);
let zoomed = null;
let current = null;

function plottedTracks() {
  const fromRun = byId("origin").value === "run";
  return [...flowTable.colours].map(([flow, colour]) => {
    const direction = directionOf(flow);
    const run = allRuns.length > 1 ? flow.run.name : null;
    const named = [
      run,
      `flow ${flow.flow} ${direction}`,
      flow.profile === run ? null : flow.profile,
    ];
    return {
      flow,
      colour,
      name: named.filter(Boolean).join(", "),
      shift: fromRun ? (flow.start_ns - flow.run.first_frame_ns) / 1e9 : 0,
      series: flow.series.filter((series) => series.direction === direction),
    };
  });
}

function showLegend(plotted, { lanes, changes }) {
  const series = plotted.flatMap((track) => track.series);
  const keys = [
    series.some(({ measure }) => measure === "rate") && [swatch("", "dashed"), "configured rate"],
    lanes.some((lane) => lane.isDrop) && "▼ drop",
    lanes.some((lane) => lane.spans.length > 0) && "shaded: event",
    changes.length > 0 && "│ change",
    plotted.length === 0 && "No flow is plotted.",
  ];
  byId("legend").replaceChildren(
    ...plotted.map(({ colour, name }) => element("strong", {}, swatch(colour), name)),
    ...keys.filter(Boolean).map((key) => element("span", { className: "muted" }, key)),
  );
  byId("thinned").textContent = series.some(({ points, samples }) => points < samples)
    ? "These flows are too long to keep whole: of each few samples, the lowest and highest are shown. --csv has them all."
    : "";
}

function redraw() {
  const plotted = plottedTracks();
  const ends = plotted.map(({ flow, shift }) => shift + flow.duration_ns / 1e9);
  const end = Math.max(0.001, ...ends) * 1.005;
  current = { from: 0, to: end, bands: {}, ...zoomed, end };
  showLegend(plotted, drawCharts(plotted, current, Number(byId("interval").value), zoomTo));
  Object.assign(byId("plots").dataset, { from: current.from, to: current.to });
}

function redrawAll() {
  flowTable.show();
  redraw();
}

function zoomTo([from, to], chart, band) {
  const length = Math.min(current.end, Math.max(SHORTEST_VIEW, to - from));
  const start = Math.max(0, Math.min(from, current.end - length));
  zoomed = { from: start, to: start + length, bands: { ...current.bands } };
  if (band) zoomed.bands[chart] = band;
  redraw();
}

/** Moves each edge of the view by a share of its length. */
function moveEdges(left, right) {
  const length = current.to - current.from;
  zoomTo([current.from + left * length, current.to + right * length]);
}

function showAll() {
  zoomed = null;
  redrawAll();
}

byId("earlier").onclick = () => moveEdges(-0.5, -0.5);
byId("later").onclick = () => moveEdges(0.5, 0.5);
byId("zoom-in").onclick = () => moveEdges(0.25, -0.25);
byId("zoom-out").onclick = () => moveEdges(-0.5, 0.5);
byId("zoom-reset").onclick = byId("charts").ondblclick = byId("origin").onchange = showAll;
byId("direction").onchange = byId("interval").onchange = redrawAll;
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;

redrawAll();
byId("plots").setAttribute("aria-busy", "false");
