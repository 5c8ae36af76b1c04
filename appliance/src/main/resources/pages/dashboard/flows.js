// The table of flows, which the bridge sorts, and the downloads.

import { byId, element } from "../shared/dom.js";
import { NOTHING, bytesText, countText, timeText } from "../shared/format.js";
import { fillRows, sortableHeading } from "../shared/table.js";
import { download, read } from "./api.js";
import { notify, reporting } from "./notice.js";

let query = "sort=bytes";
let nowNs = 0;
let recorded = false;

function endpoint({ protocol }, address, port) {
  if (port === 0 || protocol.startsWith("icmp")) return address;
  return `${address.includes(":") ? `[${address}]` : address}:${port}`;
}

const saving = (path) =>
  reporting(async () => {
    notify("muted", "Preparing the download…");
    return ["good", `Downloaded ${await download(path)}.`];
  });

function captureButtons({ flow }) {
  if (!recorded) return NOTHING;
  return ["client", "server"].map((side) =>
    element(
      "button",
      {
        onclick: saving(`flows/${flow}/capture?side=${side}`),
        "aria-label": `Download flow ${flow} as the ${side} side saw it`,
        "data-key": `${flow}-${side}`,
      },
      side,
    ),
  );
}

const TOTAL = {
  title: "Total",
  sort: "bytes",
  cell: (flow) => bytesText(flow.up_bytes + flow.down_bytes),
};

const COLUMNS = [
  { title: "Flow", text: true, sort: "flow", cell: (flow) => flow.flow },
  { title: "Profile", text: true, cell: (flow) => flow.profile ?? NOTHING },
  {
    title: "Protocol",
    text: true,
    cell: (flow) => flow.protocol + (flow.vlan && `, VLAN ${flow.vlan}`),
  },
  { title: "Client", text: true, cell: (flow) => endpoint(flow, flow.client, flow.client_port) },
  { title: "Server", text: true, cell: (flow) => endpoint(flow, flow.server, flow.server_port) },
  { title: "State", text: true, cell: (flow) => flow.state },
  { title: "Up", sort: "up_bytes", cell: (flow) => bytesText(flow.up_bytes) },
  { title: "Down", sort: "down_bytes", cell: (flow) => bytesText(flow.down_bytes) },
  TOTAL,
  { title: "Dropped", sort: "dropped", cell: (flow) => countText(flow.dropped) },
  { title: "Held", sort: "held", cell: (flow) => countText(flow.held) },
  { title: "Last seen", sort: "recent", cell: (flow) => lastSeen(nowNs - flow.last_ns) },
  { title: "Capture", text: true, cell: captureButtons },
];

const lastSeen = (idleNs) =>
  idleNs < 1e9 ? "now" : `${timeText(Math.round(idleNs / 1e9) * 1e9)} ago`;

export async function refreshFlows() {
  const asked = query;
  // The status says why the bridge does not answer.
  const list = await read(`flows?${asked}`).catch(() => null);
  // Replacing a button while it is pressed would lose the click.
  if (!list || asked !== query || byId("flows").matches(":active")) return;
  nowNs = list.now_ns;
  byId("flow-count").textContent = `${list.flows.length} of ${countText(list.total)}`;
  fillRows(byId("flows"), COLUMNS, list.flows);
}

export function offerDownloads({ bridge }) {
  recorded = Boolean(bridge.run_folder);
  byId("report").disabled = !recorded;
  byId("report").textContent = recorded
    ? "Download a report"
    : "No report: the bridge has no --out";
}

sortableHeading(byId("flows"), COLUMNS, TOTAL, (column, descending) => {
  query = `sort=${column.sort}${descending ? "" : "&reverse=true"}`;
  refreshFlows();
});
byId("report").onclick = saving("report");
