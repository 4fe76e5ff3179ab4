/** Text that is not in a file yet. Each tab has its own entries, so none overwrites another's. */

import type { Draft } from "./api";
import { progress } from "./progress";
import { recalled, remember } from "./storage";

const TAB = `${Date.now()}${Math.random()}`;
const prefix = () => `draft ${location.pathname} ${progress.workspace} `;

// The browser lets go of this lock when the tab ends, however it ends.
navigator.locks?.request(TAB, () => new Promise(() => {}));

/** Returns whether the browser has it. */
export function keepDraft(id: string, draft: Draft | null): boolean {
  const text = draft && JSON.stringify(draft);
  return progress.workspace !== "" && remember(`${prefix()}${TAB} ${id}`, text);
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
  const draft: Draft | null = JSON.parse(recalled(key) ?? "null");
  if (keepDraft(id, draft)) remember(key, null);
  return draft;
}
