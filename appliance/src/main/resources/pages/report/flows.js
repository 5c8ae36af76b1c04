// The table of flows, where the reader chooses which are plotted.

import { byId, element, swatch } from "../shared/dom.js";
import { NOTHING, bytesText, countText, rateText, timeText } from "../shared/format.js";
import { PALETTE } from "../shared/plot.js";
import { fillRows, sortableHeading } from "../shared/table.js";

const MOST_LISTED = 200;
const MOST_PLOTTED_AT_ONCE = 50;

const bytesOf = (flow) => flow.up.delivered_bytes + flow.down.delivered_bytes;

const byProfileThenNumber = (one, other) =>
  (one.profile ?? "").localeCompare(other.profile ?? "") || one.flow - other.flow;

/** The direction of a flow that the page is about. */
export function directionOf(flow) {
  const chosen = byId("direction").value;
  if (chosen !== "busier") return chosen;
  const lead =
    flow.down.delivered_bytes - flow.up.delivered_bytes ||
    flow.down.rtt_samples - flow.up.rtt_samples;
  return lead > 0 ? "down" : "up";
}

function figure(title, read, format) {
  const sort = (flow) => read(flow[directionOf(flow)]) ?? -1;
  return { title, sort, cell: (flow) => format(read(flow[directionOf(flow)])) };
}

const label = (title, read) => ({ title, text: true, sort: read, cell: read });

const FIGURES = [
  figure("Delivered", (way) => way.delivered_bytes, bytesText),
  {
    title: "Duration",
    sort: (flow) => flow.duration_ns,
    cell: (flow) => timeText(flow.duration_ns),
  },
  figure("Throughput", (way) => way.throughput_bits_per_second, rateText),
  figure("RTT min", (way) => way.rtt_ns?.min, timeText),
  figure("median", (way) => way.rtt_ns?.median, timeText),
  figure("max", (way) => way.rtt_ns?.max, timeText),
  figure("Dropped", (way) => way.dropped, countText),
  figure("Resent", (way) => way.retransmissions, countText),
];

export class FlowTable {
  /** The colour of each flow that is plotted. */
  colours = new Map();
  #flows;
  #columns;
  #onChange;
  #order = [FIGURES[0], true];

  constructor(runs, onChange) {
    this.#flows = runs.flatMap((run) => run.flows);
    this.#onChange = onChange;
    this.#flows.forEach((flow, index) => (flow.index = index));
    this.#columns = [
      { title: "Plot", text: true, cell: (flow) => this.#checkbox(flow) },
      ...(runs.length > 1 ? [label("Run", (flow) => flow.run.name)] : []),
      label("Flow", (flow) => flow.flow),
      label("Profile", (flow) => flow.profile ?? NOTHING),
      label("Client > server", (flow) => flow.endpoints),
      label("Direction", directionOf),
      ...FIGURES,
    ];
    // Each run's largest flows, without the small talk beside them.
    const each = Math.max(1, Math.floor(PALETTE.length / runs.length));
    for (const { flows } of runs) {
      const large = flows.filter((flow) => bytesOf(flow) >= bytesOf(flows[0]) / 20);
      large
        .slice(0, each)
        .sort(byProfileThenNumber)
        .forEach((flow) => this.#plot(flow));
    }
    sortableHeading(byId("flows"), this.#columns, FIGURES[0], (...order) => {
      this.#order = order;
      this.show();
    });
    byId("search").oninput = () => this.show();
    byId("plot-none").onclick = () => this.#plotOnly([]);
    byId("plot-listed").onclick = () =>
      this.#plotOnly(this.#listed().slice(0, MOST_PLOTTED_AT_ONCE));
  }

  show() {
    const listed = this.#listed().slice(0, MOST_LISTED);
    const runs = [...new Set(this.#flows.map((flow) => flow.run))];
    const total = runs.reduce((sum, run) => sum + run.flow_count, 0);
    const held =
      total > this.#flows.length ? `; this page holds ${countText(this.#flows.length)}` : "";
    byId("flow-count").textContent = `${listed.length} of ${countText(total)} listed${held}`;
    fillRows(byId("flows"), this.#columns, listed);
  }

  #listed() {
    const wanted = byId("search").value.toLowerCase();
    const [{ sort }, descending] = this.#order;
    const compare = (one, other) => (sort(one) > sort(other)) - (sort(one) < sort(other));
    return this.#flows
      .filter((flow) =>
        `${flow.run.name} flow ${flow.flow} ${flow.profile ?? ""} ${flow.endpoints}`
          .toLowerCase()
          .includes(wanted),
      )
      .sort((one, other) => (descending ? compare(other, one) : compare(one, other)));
  }

  #checkbox(flow) {
    const colour = this.colours.get(flow);
    const box = element("input", {
      type: "checkbox",
      checked: Boolean(colour),
      "aria-label": `Plot flow ${flow.flow} of ${flow.run.name}`,
      "data-key": flow.index,
      onchange: () => {
        if (!this.colours.delete(flow)) this.#plot(flow);
        this.#onChange();
      },
    });
    return [box, " ", colour && swatch(colour)];
  }

  #plot(flow) {
    const taken = new Set(this.colours.values());
    const free = PALETTE.find((colour) => !taken.has(colour));
    this.colours.set(flow, free ?? `hsl(${(this.colours.size * 137.5) % 360} 60% 45%)`);
  }

  #plotOnly(flows) {
    this.colours.clear();
    flows.forEach((flow) => this.#plot(flow));
    this.#onChange();
  }
}
