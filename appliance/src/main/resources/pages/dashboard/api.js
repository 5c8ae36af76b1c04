// Talks to the HTTP API, and asks for the token when it is first needed. The token stays in this
// tab's session storage: a cookie would also go to other users' servers on the same host.

import { byId, element } from "../shared/dom.js";
import { parseJson, toJson } from "../shared/json.js";

const READ_TIMEOUT_MS = 12000;

/** A refusal, with the API's `code` and perhaps `line`, `cause` and `revision`. */
class Refused extends Error {
  constructor(error) {
    super(error.message);
    Object.assign(this, error);
  }
}

async function send(path, options) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  // A relative URL would inherit a login that was typed into the address, which fetch refuses.
  const response = await fetch(`${location.origin}${location.pathname}api/v1/${path}`, {
    ...options,
    headers,
  }).catch(() => {
    throw new Refused({ code: "offline", message: "weir web does not answer" });
  });
  if (response.ok) return response;
  const fallback = { error: { code: "offline", message: `the server said ${response.status}` } };
  throw new Refused((await response.json().catch(() => fallback)).error);
}

function askForToken() {
  const dialog = byId("unlock");
  byId("token-note").textContent = sessionStorage.getItem("token") ? "That is not the token." : "";
  sessionStorage.removeItem("token");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const onClose = () => {
      const token = byId("token")
        .value.trim()
        .replace(/[^!-~]/g, "?");
      if (dialog.returnValue && token) sessionStorage.setItem("token", token);
      byId("token").value = "";
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", onClose, { once: true });
  });
}

async function sendWithToken(path, options) {
  for (;;) {
    try {
      return await send(path, options);
    } catch (problem) {
      if (problem.code !== "unauthorized") throw problem;
      if (!(await askForToken()))
        throw new Refused({ message: "Nothing was done without the token." });
    }
  }
}

export async function read(path) {
  const response = await send(path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
  return parseJson(await response.text());
}

/** Makes a change, and tells the page to look again. */
export async function change(command, fields) {
  const response = await sendWithToken(command, { method: "POST", body: toJson(fields) });
  dispatchEvent(new Event("weir-change"));
  return response.json();
}

/** Saves a file, and returns its name. */
export async function download(path) {
  const response = await sendWithToken(path);
  const name = response.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return name;
}
