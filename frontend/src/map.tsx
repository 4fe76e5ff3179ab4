/** The first screen: what to do next, and every chapter's progress. */

import { type Chapter, type Course, counted } from "./api";
import { useObserved } from "./hooks";
import { countDone, idsOf, linkTo } from "./parts";
import { progress } from "./progress";

export function CourseMap({ course }: { course: Course }) {
  const { standings, next, workspace } = useObserved(progress);
  const ids = idsOf(course.chapters);
  const coming = workspace ? next : ids[0];
  const home = course.chapters.find((item) => idsOf([item]).includes(coming ?? ""));
  const isNew = home && idsOf([home]).every((id) => (standings[id] ?? "todo") === "todo");
  return (
    <div class="page">
      <h1>{course.assignment || course.title}</h1>
      <p class="quiet">
        {countDone(ids)} of {counted(ids.length, "exercise")} done
      </p>
      <section class="next" aria-label="What to do next">
        {home && coming ? (
          <>
            <div>
              <span class="eyebrow">Up next</span>
              <h2>{home.title}</h2>
              <span class="quiet">
                {isNew ? "Read the lesson, then write" : "Go on with"} <code>{coming}</code>
              </span>
            </div>
            <a class="button main" href={isNew ? `#/${home.name}` : linkTo([home], coming)}>
              {isNew ? "Start" : "Continue"}
            </a>
          </>
        ) : (
          <h2>Every exercise is done.{course.assignment && " Now hand it in."}</h2>
        )}
      </section>
      <ol class="chapters">
        {course.chapters.map((chapter, at) => (
          <Card key={chapter.name} chapter={chapter} number={at + 1} />
        ))}
      </ol>
    </div>
  );
}

function Card({ chapter, number }: { chapter: Chapter; number: number }) {
  const ids = idsOf([chapter]);
  return (
    <li>
      <a href={`#/${chapter.name}`}>
        <span class="eyebrow">Chapter {number}</span>
        <h3>{chapter.title}</h3>
        <span class="segments" aria-hidden="true">
          {ids.map((id) => (
            <i key={id} class={progress.standings[id] ?? "todo"} title={id} />
          ))}
        </span>
        <span class="quiet">
          {countDone(ids)} of {ids.length} done
        </span>
      </a>
    </li>
  );
}
