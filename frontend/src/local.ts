/** The back end of `mlkata web`: the server that the page came from. */

import { start } from "./app";
import { recalled, remember } from "./storage";

// The token leaves the address, and is kept for reloads and for this workspace's other tabs.
const token = new URLSearchParams(location.search).get("token");
if (token && remember("token", token)) {
  history.replaceState(null, "", location.pathname + location.hash);
}

let report = (_state: string) => {};

function unreachable(state: string): never {
  report(state);
  throw new Error(state);
}

start({
  watch(listener) {
    report = listener;
  },
  async call(request) {
    const response = await fetch("api", {
      method: "POST",
      headers: { Authorization: `Bearer ${recalled("token") ?? token}` },
      body: JSON.stringify(request),
    }).catch(() => unreachable("The server has stopped. Run mlkata web again."));
    if (response.status === 403) unreachable("Open the link that mlkata web printed.");
    report("");
    return response.json();
  },
});
