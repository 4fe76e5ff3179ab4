/** Ties components to what arrives later. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./api";

export class Observable extends EventTarget {
  protected changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}

/** Draws the component again at each change. */
export function useObserved<T extends Observable>(source: T): T {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const redraw = () => setCount((count) => count + 1);
    source.addEventListener("change", redraw);
    return () => source.removeEventListener("change", redraw);
  }, [source]);
  return source;
}

export type Task<T> = { value?: T; error?: string; busy?: boolean };

/** The outcome of the latest job that was started. The one before stays up while it runs. */
export function useTask<T>(): [Task<T>, (job: () => Promise<T | undefined>) => Promise<void>] {
  const [task, setTask] = useState<Task<T>>({});
  const latest = useRef(0);
  async function start(job: () => Promise<T | undefined>) {
    const turn = ++latest.current;
    setTask((before) => ({ value: before.value, busy: true }));
    const outcome = await job().then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    if (turn === latest.current) setTask(outcome);
  }
  return [task, start];
}

/** Loads once, and again after a failure. Give the component a `key` to load something else. */
export function useLoaded<T>(job: () => Promise<T>): Task<T> {
  const [task, setTask] = useState<Task<T>>({});
  useEffect(() => {
    if (task.value) return;
    const load = () =>
      job().then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
    if (!task.error) return void load().then(setTask);
    const timer = setTimeout(() => load().then(setTask), 2000);
    return () => clearTimeout(timer);
  }, [task]);
  return task;
}
