// Polls the bridge, and hands what it says to the page's parts.

import { read } from "./api.js";
import { chartStatus } from "./charts.js";
import { followConditions, followStatus, offerPresets } from "./controls.js";
import { offerToEditor } from "./editor.js";
import { offerDownloads, refreshFlows } from "./flows.js";
import { showDown, showOverview } from "./overview.js";

let presets = null;
let known = "";

async function refreshStatus() {
  try {
    if (!presets) offerPresets((presets = (await read("presets")).presets));
    const status = await read("status");
    // A bridge without saved state counts its revisions afresh.
    const version = `${status.bridge.pid} ${status.control.revision}`;
    if (version !== known) {
      const current = await read("conditions");
      followConditions(current);
      offerToEditor(current);
      known = version;
    }
    showOverview(status);
    offerDownloads(status);
    return status;
  } catch (problem) {
    showDown(problem);
    return null;
  }
}

/** Runs a step again and again, never two at once, and sooner after a change. */
async function repeat(intervalMs, step) {
  let wake = () => {};
  addEventListener("weir-change", () => wake());
  for (;;) {
    const rest = new Promise((resolve) => setTimeout((wake = resolve), intervalMs));
    await step();
    await rest;
  }
}

repeat(1000, async () => {
  const status = await refreshStatus();
  followStatus(status);
  chartStatus(status);
});
repeat(2000, () => document.hidden || refreshFlows());
