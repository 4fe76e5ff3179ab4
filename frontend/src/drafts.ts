/** Text that is not in a file yet. Each tab has its own entries, so none overwrites another's. */

import type { Draft } from "./api";
import { progress } from "./progress";

const TAB = `${Date.now()}${Math.random()}`;
const prefix = () => `draft ${location.pathname} ${progress.workspace} `;

// The browser lets go of this lock when the tab ends, however it ends.
navigator.locks?.request(TAB, () => new Promise(() => {}));

/** Returns whether the browser has it. Its storage may be full or turned off. */
export function keepDraft(id: string, draft: Draft | null): boolean {
  try {
    if (draft) localStorage.setItem(`${prefix()}${TAB} ${id}`, JSON.stringify(draft));
    else localStorage.removeItem(`${prefix()}${TAB} ${id}`);
    return progress.workspace !== "";
  } catch {
    return false;
  }
}

/** Those of tabs that were closed or reloaded. An open tab saves its own. */
export async function leftDrafts(): Promise<{ id: string; key: string }[]> {
  try {
    const held = (await navigator.locks?.query())?.held ?? [];
    const open = [TAB, ...held.map((lock) => lock.name)];
    return Object.keys(localStorage).flatMap((key) => {
      const [tab, ...words] = key.slice(prefix().length).split(" ");
      return key.startsWith(prefix()) && !open.includes(tab) ? { id: words.join(" "), key } : [];
    });
  } catch {
    return [];
  }
}

/** Makes one of those this tab's own. */
export function takeDraft(id: string, key: string): Draft | null {
  const draft: Draft | null = JSON.parse(localStorage.getItem(key) ?? "null");
  if (keepDraft(id, draft)) localStorage.removeItem(key);
  return draft;
}
