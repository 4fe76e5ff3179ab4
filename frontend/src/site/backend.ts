/** Answers the page from prebuilt files where it can, and otherwise from Python. */

import type { Request } from "../backend";
import type { Manifest } from "./messages";
import { Python } from "./python";
import { Store } from "./store";

async function fetchJson<Value>(url: string, cache?: RequestCache): Promise<Value> {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url} gives ${response.status}`);
  return response.json();
}

export async function connect(report: (state: string) => void) {
  const manifest = await fetchJson<Manifest>("site.json", "no-cache");
  // Sites on one origin share its storage, and a later assignment may take an earlier one's place.
  const scope = `mlkata ${new URL(".", location.href).pathname} ${manifest.course} ${manifest.name}`;
  const [store, python] = [new Store(scope), new Python(manifest, report)];
  let queue: Promise<unknown> = Promise.resolve();

  async function run(request: Request): Promise<unknown> {
    for (;;) {
      const before = await store.read().catch(cannotStore);
      const { reply, edits } = await python.run(request, before);
      if (await store.commit(before, edits).catch(cannotStore)) return reply;
    }
  }

  function cannotStore(error: unknown): never {
    report("This browser refuses to keep your work. Allow the site to store data.");
    throw error;
  }

  function call(request: Request): Promise<unknown> {
    const entries = Object.entries(request).sort(([a], [b]) => (a < b ? -1 : 1));
    const prebuilt = manifest.answers[JSON.stringify(entries)];
    if (prebuilt) return fetchJson(prebuilt);
    const reply = queue.then(() => run(request));
    queue = reply.catch(() => {});
    return reply;
  }

  return { name: manifest.name, scope, call };
}
