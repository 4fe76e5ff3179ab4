/** The learner's work, in IndexedDB. All the tabs of a site share it. */

import { createStore, get, type UseStore, update } from "idb-keyval";
import type { Edits } from "./messages";

export class Store {
  private table: UseStore;

  constructor(name: string) {
    this.table = createStore(name, "work");
  }

  async read(): Promise<Edits> {
    return (await get<Edits>("edits", this.table)) ?? {};
  }

  /** Stores what differs between the two. False if another tab has changed one of those files. */
  async commit(before: Edits, after: Edits): Promise<boolean> {
    const paths = Object.keys({ ...before, ...after }).filter((x) => before[x] !== after[x]);
    if (paths.length === 0) return true;
    let isCurrent = false;
    const merge = (stored: Edits = {}) => {
      isCurrent = paths.every((path) => stored[path] === before[path]);
      for (const path of isCurrent ? paths : []) {
        const text = after[path];
        if (text === undefined) delete stored[path];
        else stored[path] = text;
      }
      return stored;
    };
    await update("edits", merge, this.table);
    return isCurrent;
  }
}
