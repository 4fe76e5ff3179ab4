/** The learner's work, in IndexedDB. All the tabs of a site share it. */

import { createStore, get, type UseStore, update } from "idb-keyval";
import type { Edits } from "./messages";

export type Work = {
  edits: Edits;
  /** What Python has said of these very edits, by request. */
  replies: Record<string, unknown>;
};

const NO_WORK: Work = { edits: {}, replies: {} };

function areEqual(a: Edits, b: Edits): boolean {
  return Object.keys({ ...a, ...b }).every((path) => a[path] === b[path]);
}

export class Store {
  private table: UseStore;

  constructor(name: string) {
    this.table = createStore(name, "work");
  }

  async read(): Promise<Work> {
    return (await get<Work>("work", this.table)) ?? NO_WORK;
  }

  /** False, with nothing stored, if another tab has changed the work since `before`. */
  async commit(before: Edits, after: Work): Promise<boolean> {
    const isUnchanged = areEqual(before, after.edits);
    if (isUnchanged && Object.keys(after.replies).length === 0) return true;
    let isCurrent = false;
    const replace = (stored = NO_WORK): Work => {
      isCurrent = areEqual(stored.edits, before);
      if (!isCurrent) return stored;
      return isUnchanged ? { ...after, replies: { ...stored.replies, ...after.replies } } : after;
    };
    await update("work", replace, this.table);
    if (!isUnchanged) navigator.storage?.persist(); // or a full disk may evict it
    return isCurrent;
  }
}
