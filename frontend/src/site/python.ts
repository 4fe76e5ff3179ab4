/** Runs jobs in a worker, and replaces the worker when the learner's code hangs or crashes it. */

import type { Request } from "../backend";
import type { Edits, Failures, Job, Manifest, News, Outcome } from "./messages";

const TICK_MS = 100;
/** Code that ends by itself just past its limit needs no new worker. */
const GRACE_SECONDS = 0.3;
/** For the course's own code and for the judge, which the watchdog does not cover. */
const SILENCE_SECONDS = 120;
/** Code that has run so long is likely to be endless, so the next worker starts meanwhile. */
const SPARE_SECONDS = 1.5;
const MAX_RESTARTS = 12;
/** The page polls, and each try at loading Python asks the host for all its files. */
const RETRY_MS = 5000;
const FAILURE = "Python could not be loaded. Go online, and reload the page.";

type Death = { segment?: string; failure: "timeout" | "crash"; cause: string };

export class Python {
  private worker?: Worker;
  private spare?: Worker;
  private failedAt = -Infinity;

  constructor(
    private manifest: Manifest,
    private report: (state: string) => void,
  ) {}

  /** Ahead of the first job. */
  start(): void {
    if (!this.worker) this.spare ??= this.launch();
  }

  /** One at a time. It rejects if Python cannot be loaded. */
  async run(request: Request, edits: Edits): Promise<Outcome> {
    if (performance.now() < this.failedAt + RETRY_MS) throw new Error(FAILURE);
    const failures: Failures = {};
    for (let restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
      const end = await this.attempt({ request, edits, failures });
      if ("reply" in end) return end;
      this.retire();
      if (end.segment) {
        failures[end.segment] = end.failure;
      } else if (end.failure === "crash") {
        console.error(end.cause);
        this.failedAt = performance.now();
        this.report(FAILURE);
        throw new Error(FAILURE);
      } else {
        break;
      }
    }
    return { reply: { error: "That did not end, and was stopped. Your work is kept." }, edits };
  }

  private launch(): Worker {
    const worker = new Worker(this.manifest.worker, { type: "module" });
    worker.onerror = () => {
      if (this.spare === worker) this.spare = undefined; // a job would wait for it for ever
    };
    worker.postMessage(this.manifest);
    return worker;
  }

  private retire(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private attempt(job: Job): Promise<Outcome | Death> {
    if (!this.worker) {
      this.report("Loading Python");
      this.worker = this.spare ?? this.launch();
      this.spare = undefined;
    }
    const worker = this.worker;
    let segment: string | undefined;
    let [limit, elapsed, lastTick] = [Infinity, 0, performance.now()];
    let timer = 0;
    return new Promise<Outcome | Death>((resolve) => {
      // By ticks, so that the time for which a laptop sleeps is not held against the code.
      timer = setInterval(() => {
        elapsed += Math.min(performance.now() - lastTick, 1000) / 1000;
        lastTick = performance.now();
        if (segment && elapsed > SPARE_SECONDS) this.spare ??= this.launch();
        if (elapsed > limit) resolve({ segment, failure: "timeout", cause: "" });
      }, TICK_MS);
      worker.onerror = ({ message }) => resolve({ segment, failure: "crash", cause: message });
      worker.onmessage = ({ data: news }: MessageEvent<News>) => {
        if (news.kind === "died") return resolve({ segment, failure: "crash", cause: news.cause });
        if (news.kind === "done") {
          if (news.isBloated) this.retire(); // WebAssembly never gives memory back
          return resolve(news.outcome);
        }
        if (news.kind === "loading") this.report(`Loading ${news.what}`);
        else if (limit === Infinity) this.report("");
        segment = news.kind === "armed" ? news.segment : undefined;
        limit = news.kind === "armed" ? news.seconds + GRACE_SECONDS : SILENCE_SECONDS;
        if (news.kind === "loading") limit = Infinity;
        [elapsed, lastTick] = [0, performance.now()];
      };
      worker.postMessage(job);
    }).finally(() => clearInterval(timer));
  }
}
