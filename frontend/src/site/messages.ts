/** What the page, the worker and grader/site/ tell each other. */

import type { Request } from "../backend";

/** site.json, as grader/site/building.py writes it. Addresses are relative to it. */
export type Manifest = {
  name: string;
  course: string;
  /** To the requests that read the course, and to `progress` while there is no work. */
  replies: Record<string, string>;
  worker: string;
  pyodide: string;
  contents: string;
  /** The libraries that are loaded with Python. */
  early: string[];
};

/** The text of each file that is not as the site gave it, by path. */
export type Edits = Record<string, string>;

/** What became of segments of the learner's code. See grader/sandbox/inline/watchdog.py. */
export type Failures = Record<string, "timeout" | "crash">;

export type Job = { request: Request; edits: Edits; failures: Failures };
export type Outcome = { reply: object; edits: Edits };

export type News =
  | { kind: "loading"; what: string }
  | { kind: "working" }
  | { kind: "armed"; segment: string; seconds: number }
  | { kind: "done"; outcome: Outcome; isBloated: boolean }
  | { kind: "died"; cause: string };
