/** What the page needs of whatever runs the Python: a local server, or Pyodide in a worker. */

export type Request = { op: string } & Record<string, unknown>;

/** Their answers are the same for every learner. See `Api.course_requests` in grader/web/api.py. */
export const COURSE_OPS = ["course", "chapter", "exercise"];

export interface Backend {
  /**
   * What `Api.handle` returns, which may be `{ error }`. It rejects if Python cannot be reached;
   * the page then keeps the learner's text, and tries to save it again.
   */
  call(request: Request): Promise<unknown>;
  /** Shown in the header. */
  controls?: HTMLElement;
  /** Called once. `report` shows a state in the header, such as "Loading Python"; "" clears it. */
  watch?(report: (state: string) => void): void;
}
