/** Answers the page from prebuilt files or earlier replies where it can, and else from Python. */

import type { Request } from "../backend";
import type { Manifest } from "./messages";
import { Python } from "./python";
import { Store } from "./store";

/** The page polls these. Their replies depend on the stored work alone. */
const READING_OPS = ["progress", "open"];

export async function fetchJson<Value>(url: string, cache?: RequestCache): Promise<Value> {
  const response = await fetch(url, { cache }).catch(() => undefined);
  if (response?.ok) return response.json();
  throw new Error("A part of the site could not be loaded. Go online, and reload the page.");
}

/** As grader/site/building.py spells it. */
function keyOf(request: Request): string {
  return JSON.stringify(Object.entries(request).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function connect(manifest: Manifest, report: (state: string) => void) {
  // Sites on one origin share its storage, and a later assignment may take an earlier one's place.
  const scope = JSON.stringify(["mlkata", location.pathname, manifest.course, manifest.name]);
  const [store, python] = [new Store(scope), new Python(manifest, report)];
  const memoKey = (request: Request) => `${manifest.contents} ${keyOf(request)}`;
  let queue: Promise<unknown> = Promise.resolve();

  function cannotStore(): never {
    throw new Error("This browser refuses to store your work. Allow the site to store data.");
  }

  async function run(request: Request): Promise<unknown> {
    for (;;) {
      const before = (await store.read().catch(cannotStore)).edits;
      const { reply, edits } = await python.run(request, before);
      const isReusable = READING_OPS.includes(request.op) && !("error" in reply);
      const replies = isReusable ? { [memoKey(request)]: reply } : {};
      if (await store.commit(before, { edits, replies }).catch(cannotStore)) return reply;
    }
  }

  async function answer(request: Request): Promise<unknown> {
    let prebuilt = manifest.replies[keyOf(request)];
    if (READING_OPS.includes(request.op)) {
      const { edits, replies } = await store.read().catch(cannotStore);
      if (replies[memoKey(request)]) return replies[memoKey(request)];
      if (Object.keys(edits).length > 0) prebuilt = undefined;
    }
    if (prebuilt) return fetchJson(prebuilt, "force-cache");
    const reply = queue.then(() => run(request));
    queue = reply.catch(() => {});
    return reply;
  }

  return async (request: Request): Promise<unknown> => {
    const reply = await answer(request);
    if (request.op === "chapter") python.start(); // only now, so that the lesson comes first
    return request.op === "progress" ? { ...(reply as object), workspace: scope } : reply;
  };
}
