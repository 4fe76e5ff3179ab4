/** Text that is not in a file yet. Each tab has its own entries, so none overwrites another's. */

import type { Draft } from "./api";
import { progress } from "./progress";

const TAB = `${Date.now()}${Math.random()}`;
const prefix = () => `draft ${location.pathname} ${progress.workspace} `;

function keys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix()));
  } catch {
    return [];
  }
}

/** Returns whether the browser has it. Its storage may be full or turned off. */
export function keepDraft(id: string, draft: Draft | null): boolean {
  try {
    if (draft) localStorage.setItem(`${prefix()}${id} ${TAB}`, JSON.stringify(draft));
    else localStorage.removeItem(`${prefix()}${id} ${TAB}`);
    return progress.workspace !== "";
  } catch {
    return false;
  }
}

/** Takes over one that another tab, or this one before a reload, has left. */
export function takeDraft(id: string): Draft | null {
  const key = keys().find((item) => item.startsWith(`${prefix()}${id} `));
  if (!key) return null;
  const draft: Draft = JSON.parse(localStorage.getItem(key) ?? "null");
  localStorage.removeItem(key);
  keepDraft(id, draft);
  return draft;
}

export function draftedIds(): string[] {
  return keys().map((key) => key.slice(prefix().length).split(" ")[0] ?? "");
}
