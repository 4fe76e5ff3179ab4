/** The back end of `mlkata site`: static files, and Python in a worker. */

import { start } from "../app";
import { connect, fetchJson } from "./backend";
import { controls } from "./controls";
import type { Manifest } from "./messages";

// Work is stored by the site's path, so that has one spelling.
history.replaceState(null, "", `./${location.search}${location.hash}`);

const manifest = await fetchJson<Manifest>("site.json", "no-cache").catch((error) => {
  document.body.textContent = error.message;
  throw error;
});
let report = (_state: string) => {};
const call = connect(manifest, (state) => report(state));

// For the browser's console, and for tests that compare verdicts.
Object.assign(globalThis, { mlkata: { call } });

start({
  call,
  controls: controls(manifest.name, call),
  watch(listener) {
    report = listener;
  },
});
