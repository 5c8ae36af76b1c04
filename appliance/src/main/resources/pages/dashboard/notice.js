// Says what came of the user's last action.

import { byId } from "../shared/dom.js";

let timer = 0;

export function notify(tone, text) {
  Object.assign(byId("notice"), { className: tone, textContent: text });
  clearTimeout(timer);
  timer = setTimeout(() => (byId("notice").textContent = ""), tone === "good" ? 4000 : 15000);
}

/** The [tone, text] for a change's outcome, with its warnings. */
export function describeOutcome(text, { warnings }) {
  return [warnings.length > 0 ? "warn" : "good", [text, ...warnings].join("\n")];
}

/** An event handler for an action that returns the [tone, text] of what it did. */
export const reporting = (action) => async (event) => {
  event.preventDefault();
  try {
    notify(...(await action()));
  } catch (problem) {
    notify("bad", problem.message);
  }
};
