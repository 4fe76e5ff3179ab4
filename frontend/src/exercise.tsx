/** One exercise: its statement, the answer, and what the judge says of it. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Answer, answerTo } from "./answer";
import { type Chapter, type Course, call, counted, type Exercise, isDone, type Mark } from "./api";
import { Code } from "./editor";
import { Field, Python } from "./fields";
import { Help } from "./help";
import { useLoaded, useObserved, useTask } from "./hooks";
import { Badge, idsOf, linkTo, MOD, Notice, onShortcut } from "./parts";
import { progress } from "./progress";
import { ScratchPad } from "./scratch";
import { Prose } from "./typeset";
import { Verdict } from "./verdict";

const POLL_MS = 1000;
const PATIENCE_MS = 300;

type Props = { course: Course; chapter: Chapter; id: string; given: string };

/** An answer that takes up changes from elsewhere, for as long as it is on the screen. */
function useFollowed(id: string): Answer {
  const answer = useObserved(answerTo(id));
  useEffect(() => {
    let timer = 0;
    const poll = async () => {
      if (!document.hidden) await answer.sync();
      if (timer >= 0) timer = setTimeout(poll, POLL_MS);
    };
    timer = setTimeout(poll, POLL_MS);
    return () => {
      clearTimeout(timer);
      timer = -1;
    };
  }, [answer]);
  return answer;
}

export function Workbench(props: Props) {
  const { value, error } = useLoaded(() => call("exercise", { id: props.id }));
  const answer = useFollowed(props.id);
  // If Python is slow to come, the stub stands in. If it is quick, the stub does not flash by.
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    answer.sync().then(() => call("prepare", { id: props.id }).catch(() => {}));
    const waiting = setTimeout(() => setLate(true), PATIENCE_MS);
    return () => clearTimeout(waiting);
  }, []);
  if (value) answer.assume(value.form.blank);
  return (
    <section class="workbench" aria-label="Exercise">
      <Notice>{error}</Notice>
      {value && (answer.stored || isLate) && <Bench {...props} exercise={value} answer={answer} />}
    </section>
  );
}

function Bench(props: Props & { exercise: Exercise; answer: Answer }) {
  const { course, chapter, id, exercise, answer } = props;
  const { standings } = useObserved(progress);
  const [checked, start] = useTask<{ mark: Mark; open: string; text: string }>();
  const [replay, setReplay] = useState<{ code: string }>();
  // A whole file or cell that the answer needs may be open in its place.
  const [open, setOpen] = useState(id);
  const edited = useObserved(answerTo(open));
  const tabs = [...new Set([id, ...(answer.stored?.texts ?? []), open])];
  const outcome = useRef<HTMLDivElement>(null);
  const ids = idsOf(course.chapters);
  const at = ids.indexOf(id);
  const next = [...ids.slice(at + 1), ...ids.slice(0, at)].find((x) => !isDone(standings[x]));
  const isCode = exercise.form.widget === "code";
  const statement = answer.stored?.statement || exercise.form.statement;
  const points = chapter.exercises.find((item) => item.id === id)?.points ?? 0;

  async function turnTo(name: string) {
    await edited.sync();
    await answerTo(name).sync();
    setOpen(name);
  }
  const save = () => Promise.all(tabs.map(answerTo).map((x) => x.isPending && x.saved()));
  const check = () =>
    start(async () => {
      const text = edited.text;
      await save();
      const mark = await call("check", { id });
      progress.note(id, mark.status);
      return { mark, open, text };
    });
  const goOn = () => next && location.assign(linkTo(course.chapters, next));
  useLayoutEffect(() => {
    const listener = onShortcut({ Enter: check, s: check, ".": goOn });
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
  useLayoutEffect(() => {
    if (checked.value || checked.error) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [checked.value, checked.error]);

  const step = (to: string | undefined, label: string, sign: string) =>
    to && (
      <a class="button plain" href={linkTo(course.chapters, to)} aria-label={label} title={to}>
        {sign}
      </a>
    );
  return (
    <>
      <header>
        <Badge status={standings[id]} />
        <h2>{id}</h2>
        <span class="quiet">{counted(points, "point")}</span>
        {step(ids[at - 1], "Previous exercise", "‹")}
        {step(ids[at + 1], "Following exercise", "›")}
      </header>
      {statement && <Prose html={statement} />}
      {exercise.form.facts && <pre class="facts">{exercise.form.facts}</pre>}
      {isCode && props.given && (
        <details>
          <summary>Given in this chapter</summary>
          <Code text={props.given} />
        </details>
      )}
      {tabs.length > 1 && (
        <div class="tabs">
          {tabs.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === open}
              onClick={() => turnTo(name)}
            >
              {name === id ? "Answer" : name.split("/").at(-1)}
            </button>
          ))}
        </div>
      )}
      {open === id ? (
        <Field form={exercise.form} answer={answer} onSubmit={check} />
      ) : (
        <WholeText key={open} name={open} />
      )}
      <Unsaved answer={edited} />
      <Help
        exercise={exercise}
        answer={answer}
        edited={edited}
        hasSolution={course.has_solutions}
        onReset={() => start(async () => undefined)}
      >
        <button type="button" class="main" onClick={check} aria-busy={checked.busy}>
          Check <kbd>{MOD} ↵</kbd>
        </button>
      </Help>
      <div ref={outcome} aria-live="polite" aria-busy={checked.busy} class="outcome">
        <Notice>{checked.error}</Notice>
        {checked.value && (
          <Verdict
            mark={checked.value.mark}
            isStale={checked.value.open === open && checked.value.text !== edited.text}
            onReplay={(code) => setReplay({ code })}
          >
            {isDone(checked.value.mark.status) && next && (
              <a class="button" href={linkTo(course.chapters, next)}>
                Next: {next} <kbd>{MOD} .</kbd>
              </a>
            )}
          </Verdict>
        )}
      </div>
      {isCode && <ScratchPad id={id} save={save} example={exercise.form.example} replay={replay} />}
    </>
  );
}

function WholeText({ name }: { name: string }) {
  return (
    <div class="whole">
      <Python answer={useFollowed(name)} />
    </div>
  );
}

/** Says why the text is not in the file, and lets the learner settle a conflict. */
function Unsaved({ answer }: { answer: Answer }) {
  if (answer.hasConflict) {
    return (
      <Notice tone="review">
        <p>This answer was changed elsewhere while you edited it. The file now has:</p>
        <pre>{answer.stored?.text}</pre>
        <div class="row">
          <button type="button" onClick={() => answer.sync("mine")}>
            Keep mine
          </button>
          <button type="button" onClick={() => answer.sync("theirs")}>
            Take the file's
          </button>
          <span class="quiet">The other is kept in .mlkata/replaced/.</span>
        </div>
      </Notice>
    );
  }
  const kept = answer.isAtRisk ? "Keep this tab open." : "This browser keeps your text.";
  if (answer.trouble)
    return <Notice tone="review">{`${answer.trouble} ${answer.isPending ? kept : ""}`}</Notice>;
  return answer.held ? (
    <Notice tone="review">
      <div class="row">
        Kept as a draft. {answer.held}
        <button type="button" onClick={() => answer.sync("theirs")}>
          Back to the saved text
        </button>
      </div>
    </Notice>
  ) : null;
}
