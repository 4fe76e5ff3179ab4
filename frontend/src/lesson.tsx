/** A chapter: its lesson, alone or beside one of its exercises. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Chapter, type Course, call } from "./api";
import { Workbench } from "./exercise";
import { useLoaded } from "./hooks";
import { Chips, idsOf, Notice } from "./parts";
import { Prose } from "./typeset";

type Props = { course: Course; chapter: Chapter; id?: string };

export function ChapterScreen({ course, chapter, id }: Props) {
  const { value, error } = useLoaded(() => call("chapter", { chapter: chapter.name }));
  // A narrow screen has room for one of the two.
  const [isReading, setReading] = useState(false);
  const lesson = useRef<HTMLElement>(null);
  useEffect(() => setReading(false), [id]);
  useLayoutEffect(() => {
    lesson.current?.querySelector(".teaching")?.scrollIntoView();
  }, [id, value, isReading]);
  if (!value) return <Notice>{error}</Notice>;
  const following = course.chapters[course.chapters.indexOf(chapter) + 1];
  return (
    <div class={id ? `split ${isReading ? "reading" : "working"}` : "alone"}>
      {id && (
        <div class="switch">
          <button type="button" aria-pressed={isReading} onClick={() => setReading(true)}>
            Lesson
          </button>
          <button type="button" aria-pressed={!isReading} onClick={() => setReading(false)}>
            Exercise
          </button>
        </div>
      )}
      {!id && (
        <aside aria-label="Exercises">
          <span class="eyebrow">Exercises</span>
          <Chips ids={idsOf([chapter])} chapters={[chapter]} />
        </aside>
      )}
      <article class="lesson" ref={lesson} aria-label="Lesson">
        {value.sections.map(({ html, exercises }) => (
          <section key={html} class={id && exercises.includes(id) ? "teaching" : undefined}>
            <Prose html={html} />
            {exercises.length > 0 && (
              <div class="practice">
                <span class="eyebrow">Practise</span>
                <Chips ids={exercises} chapters={[chapter]} current={id} />
              </div>
            )}
          </section>
        ))}
        <footer class="row">
          {chapter.projects.map(({ name, title }) => (
            <a key={name} class="button" href={`#/${chapter.name}/project/${name}`}>
              Project: {title}
            </a>
          ))}
          {following && <a href={`#/${following.name}`}>Next chapter: {following.title}</a>}
        </footer>
      </article>
      {id && <Workbench key={id} course={course} chapter={chapter} id={id} given={value.given} />}
    </div>
  );
}
