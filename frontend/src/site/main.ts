/** The back end of `mlkata site`: static files, and Python in a worker. */

import { start } from "../app";
import { connect } from "./backend";
import { controls } from "./controls";

let state = "";
let listener = (_state: string) => {};

const { name, call } = await connect((news) => {
  state = news;
  listener(state);
});

// For the browser's console, and for tests that compare verdicts.
Object.assign(globalThis, { mlkata: { call } });

start({
  call,
  controls: controls(name, call),
  watch(report) {
    listener = report;
    listener(state);
  },
});
