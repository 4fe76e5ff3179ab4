/** The page: a header, and the screen that the address names. */

import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { answerTo, pendingAnswers } from "./answer";
import { type Course, call, connect } from "./api";
import type { Backend } from "./backend";
import { leftDrafts } from "./drafts";
import { HandIn } from "./handin";
import { useLoaded, useObserved } from "./hooks";
import { ChapterScreen } from "./lesson";
import { CourseMap } from "./map";
import { countDone, idsOf, Notice } from "./parts";
import { progress } from "./progress";
import { ProjectScreen } from "./project";

const POLL_MS = 1500;

export function start(backend: Backend): void {
  connect(backend);
  render(<App backend={backend} />, document.body.appendChild(document.createElement("div")));
  addEventListener("beforeunload", (event) => {
    if (pendingAnswers().some((answer) => answer.isAtRisk)) event.preventDefault();
  });
  keepInStep();
}

/** Saves what an earlier visit has left unsaved, and follows changes that are made elsewhere. */
async function keepInStep(): Promise<void> {
  for (const answer of pendingAnswers()) if (answer.trouble) await answer.sync();
  if (!document.hidden) await progress.refresh().catch(() => {});
  for (const { id } of await leftDrafts()) await answerTo(id).sync();
  setTimeout(keepInStep, POLL_MS);
}

function App({ backend }: { backend: Backend }) {
  const [hash, setHash] = useState(location.hash);
  const [state, setState] = useState("");
  const { value: course, error } = useLoaded(() => call("course", {}));
  const controls = useRef<HTMLSpanElement>(null);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    addEventListener("hashchange", () => setHash(location.hash));
    backend.watch?.(setState);
    controls.current?.append(backend.controls ?? "");
  }, []);

  const route = routeOf(hash);
  const chapter = course?.chapters.find((item) => item.name === route[0]);
  useEffect(() => {
    document.title = [route.slice(1).at(-1), chapter?.title, course?.title]
      .filter(Boolean)
      .join(" · ");
    // The keyboard goes on from the new screen, unless an editor there has taken it.
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [hash, course]);
  return (
    <div class="app">
      <header class="top">
        <a class="brand" href="#/">
          mlkata
        </a>
        {chapter && <a href={`#/${chapter.name}`}>{chapter.title}</a>}
        <span class="state" role="status">
          {state}
        </span>
        {course && <Tally course={course} />}
        <span class="controls" ref={controls} />
        {course?.assignment && (
          <a class="button" href="#/hand-in">
            Hand in
          </a>
        )}
      </header>
      <main ref={main} tabIndex={-1} key={route[1] === "project" ? hash : route[0]}>
        {course ? <Screen course={course} route={route} /> : <Notice>{error}</Notice>}
      </main>
    </div>
  );
}

function routeOf(hash: string): string[] {
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [hash];
  }
}

function Tally({ course }: { course: Course }) {
  const ids = idsOf(course.chapters);
  return useObserved(progress).workspace ? (
    <span class="tally quiet">
      <progress value={countDone(ids)} max={ids.length} aria-label="Exercises done" />
      {countDone(ids)}/{ids.length}
    </span>
  ) : null;
}

function Screen({ course, route: [first, second, third] }: { course: Course; route: string[] }) {
  const chapter = course.chapters.find((item) => item.name === first);
  const project = second === "project" && chapter?.projects.find((item) => item.name === third);
  if (!first) return <CourseMap course={course} />;
  if (first === "hand-in" && course.assignment) return <HandIn course={course} />;
  if (project) return <ProjectScreen course={course} project={project} />;
  if (chapter && (!second || idsOf([chapter]).includes(second))) {
    return <ChapterScreen course={course} chapter={chapter} id={second} />;
  }
  return (
    <div class="page">
      <h1>There is no such page</h1>
      <a href="#/">See the chapters</a>
    </div>
  );
}
