/** A project: the learner's functions at work on data. */

import { pendingAnswers } from "./answer";
import { type Course, call, type Drawn, type Project } from "./api";
import { useTask } from "./hooks";
import { Chips, Notice } from "./parts";
import { Marks } from "./verdict";

export function ProjectScreen({ course, project }: { course: Course; project: Project }) {
  const [{ value, error, busy }, start] = useTask<Drawn>();
  const run = () =>
    start(async () => {
      await Promise.all(pendingAnswers().map((answer) => answer.sync()));
      return call("project", { name: project.name });
    });
  return (
    <div class="page">
      <span class="eyebrow">Project</span>
      <h1>{project.title}</h1>
      <p class="about">{project.about}</p>
      <span class="eyebrow">It runs your</span>
      <Chips ids={project.calls} chapters={course.chapters} />
      <div class="actions">
        <button type="button" class="main" onClick={run} aria-busy={busy}>
          Run the project
        </button>
      </div>
      <div aria-live="polite" aria-busy={busy}>
        <Notice>{error}</Notice>
        {value && value.faults.length > 0 && (
          <>
            <Notice tone="review">
              Nothing was drawn. Finish or mend these, and run it again.
            </Notice>
            <Marks marks={value.faults} chapters={course.chapters} />
          </>
        )}
        {value?.picture && <img class="picture" src={value.picture} alt={project.title} />}
        {value?.findings.map((finding) => (
          <p key={finding}>{finding}</p>
        ))}
      </div>
    </div>
  );
}
