/** Small pieces that several screens share. */

import type { ComponentChildren } from "preact";
import { type Chapter, isDone, type Status } from "./api";
import { useObserved } from "./hooks";
import { progress } from "./progress";

export const MOD = /Mac|iPad|iPhone/.test(navigator.userAgent) ? "⌘" : "Ctrl";

const STATUSES: Record<Status, [sign: string, words: string]> = {
  passed: ["✓", "Passed"],
  answered: ["✓", "Answered"],
  failed: ["✕", "Not right yet"],
  error: ["✕", "Error"],
  timeout: ["✕", "Too slow"],
  review: ["?", "Cannot be judged"],
  edited: ["•", "Not checked"],
  todo: ["", "Not started"],
};

export const wordsFor = (status: Status) => STATUSES[status][1];

export function Badge({ status = "todo", label }: { status?: Status; label?: string }) {
  return (
    <span class={`badge ${status}`} role="img" aria-label={label ?? wordsFor(status)}>
      {STATUSES[status][0]}
    </span>
  );
}

type ChipsProps = { ids: string[]; chapters: Chapter[]; current?: string };

export function linkTo(chapters: Chapter[], id: string): string {
  const home = chapters.find((chapter) => chapter.exercises.some((item) => item.id === id));
  return `#/${home?.name}/${id}`;
}

/** Links to exercises, each with its status. */
export function Chips({ ids, chapters, current }: ChipsProps) {
  const { standings } = useObserved(progress);
  return (
    <div class="chips">
      {ids.map((id) => (
        <a key={id} href={linkTo(chapters, id)} aria-current={id === current ? "page" : undefined}>
          <Badge status={standings[id]} />
          {id}
        </a>
      ))}
    </div>
  );
}

export const idsOf = (chapters: Chapter[]) => chapters.flatMap((x) => x.exercises.map((y) => y.id));
export const countDone = (ids: string[]) => ids.filter((x) => isDone(progress.standings[x])).length;

export function Notice(props: { tone?: Status; children: ComponentChildren }) {
  return props.children ? (
    <div class={`notice ${props.tone ?? "error"}`} role="alert">
      {props.children}
    </div>
  ) : null;
}

/** Runs `action` on Ctrl or ⌘ with one of the keys, and keeps that from anything further out. */
export function onShortcut(actions: Record<string, () => void>) {
  return (event: KeyboardEvent) => {
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && actions[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}
