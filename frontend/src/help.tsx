/** The row of actions below an answer, with the hints and the solution that they bring. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Answer } from "./answer";
import { call, type Exercise, isDone } from "./api";
import { Code } from "./editor";
import { useTask } from "./hooks";
import { Notice } from "./parts";
import { progress } from "./progress";
import { Prose } from "./typeset";

type Props = {
  exercise: Exercise;
  answer: Answer;
  /** The answer, or the file that is open in its place. */
  edited: Answer;
  hasSolution: boolean;
  onReset: () => void;
  children: ComponentChildren;
};

export function Help({ exercise, answer, edited, hasSolution, onReset, children }: Props) {
  const { id, stored } = answer;
  const [said, act] = useTask<string>();
  const [solution, setSolution] = useState("");
  const hints = stored?.hints ?? [];

  const hint = () =>
    act(async () => {
      await call("hint", { id });
      await answer.sync();
      return "";
    });
  const reveal = () =>
    act(async () => {
      const mayShow = () =>
        isDone(progress.standings[id]) ||
        confirm(`You have not passed ${id} yet. Show its solution?`);
      setSolution(!solution && mayShow() ? (await call("solution", { id })).text : "");
      return "";
    });
  const reset = (draw: boolean) =>
    act(async () => {
      if (!confirm(`Start ${id} again? A copy of your answer is kept.`)) return "";
      for (const item of new Set([edited, answer])) {
        await item.sync();
        if (item.isPending) await item.sync("theirs");
      }
      const { message } = await call("reset", { id, draw });
      await Promise.all([answer.sync(), edited.sync()]);
      onReset();
      return message;
    });

  return (
    <>
      <div class="actions">
        {children}
        {exercise.hints > 0 && (
          <button type="button" onClick={hint} aria-disabled={hints.length >= exercise.hints}>
            Hint <span class="quiet">{`${hints.length}/${exercise.hints}`}</span>
          </button>
        )}
        {hasSolution && (
          <button type="button" class="plain" onClick={reveal} aria-expanded={solution !== ""}>
            Solution
          </button>
        )}
        <button type="button" class="plain" onClick={() => reset(false)}>
          Reset
        </button>
        {stored?.can_draw && (
          <button type="button" class="plain" onClick={() => reset(true)}>
            New numbers
          </button>
        )}
        <span class="saving quiet">
          {edited.isPending
            ? "Not saved yet"
            : edited.stored?.place && `Saved in ${edited.stored.place}`}
        </span>
      </div>
      <Notice>{said.error}</Notice>
      <Notice tone="todo">{said.value}</Notice>
      <div aria-live="polite">
        {hints.map((html, at) => (
          <p key={html} class="hint">
            <b>Hint {at + 1}</b> <Prose html={html} inline />
          </p>
        ))}
      </div>
      {solution && (
        <section aria-label="Solution">
          <span class="eyebrow">Solution</span>
          {exercise.form.widget === "code" ? <Code text={solution} /> : <pre>{solution}</pre>}
        </section>
      )}
    </>
  );
}
