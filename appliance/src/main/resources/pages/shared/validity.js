// Whether a run can be trusted, in the same words on every page.

import { element } from "./dom.js";
import { countsText, timeText } from "./format.js";

export const badge = (tone, text) => element("strong", { className: `badge ${tone}` }, text);

export const validityBadge = ({ valid }) =>
  badge(valid ? "good" : "bad", valid ? "Valid" : "Not valid");

/** Lateness, faults and drops as [term, text] pairs. */
export function validityFacts(summary) {
  const { p50, p99, max } = summary.lateness_ns;
  return [
    ["Lateness", `median ${timeText(p50)}, p99 ${timeText(p99)}, worst ${timeText(max)}`],
    ["Faults", countsText(summary.faults)],
    ["Dropped", countsText(summary.frames.dropped)],
  ];
}
