/** The ways to enter an answer. Python names the one that suits an exercise. */

import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "./answer";
import { call, type Form, type Piece, type Preview, type Row } from "./api";
import { Editor } from "./editor";
import { Badge } from "./parts";
import { Formula, Prose } from "./typeset";

type Props = { form: Form; answer: Answer; onSubmit: () => void };

export function Field(props: Props) {
  const Widget = WIDGETS[props.answer.stored?.widget ?? props.form.widget];
  return <Widget {...props} />;
}

const bound = (answer: Answer) => ({
  label: "Your answer",
  text: answer.text,
  onEdit: (text: string) => answer.edit(text),
  takesFocus: true,
});

export function Python({ answer }: { answer: Answer }) {
  return (
    <>
      <Editor {...bound(answer)} isPython line={answer.stored?.line ?? 1} />
      <p class="keys quiet">Tab indents. Esc and then Tab leaves the editor.</p>
    </>
  );
}

function Line({ form, answer, onSubmit }: Props) {
  return (
    <label class="line">
      {form.label}
      <input
        value={answer.text}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => answer.edit(event.currentTarget.value)}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.ctrlKey && !event.metaKey && onSubmit()
        }
      />
    </label>
  );
}

/** Its text is the keys of the chosen options, with spaces between. */
function Choice({ form, answer }: Props) {
  const chosen = answer.text.split(" ");
  function toggle(key: string, isOn: boolean) {
    const keys = form.options.map(([other]) => other);
    const stays = (other: string) => form.multiple && chosen.includes(other);
    answer.edit(keys.filter((other) => (other === key ? isOn : stays(other))).join(" "));
  }
  return (
    <fieldset class="options">
      <legend>{form.label}</legend>
      {form.options.map(([key, html]) => {
        const input = {
          id: `option-${key}`,
          name: answer.id,
          checked: chosen.includes(key),
          onChange: (event: Event) => toggle(key, (event.target as HTMLInputElement).checked),
        };
        return (
          <label key={key} for={input.id}>
            {form.multiple ? (
              <input type="checkbox" {...input} />
            ) : (
              <input type="radio" {...input} />
            )}
            <b>{key}</b>
            <Prose html={html} inline />
          </label>
        );
      })}
    </fieldset>
  );
}

function Writing({ answer }: Props) {
  const preview = usePreview(answer);
  return (
    <>
      <Editor {...bound(answer)} isPython={false} hint="Markdown, with $formulas$ in LaTeX" />
      {preview?.html && (
        <div class="sheet">
          <Prose html={preview.html} />
        </div>
      )}
    </>
  );
}

function Mathematics({ form, answer }: Props) {
  const preview = usePreview(answer);
  const view = useRef<EditorView | null>(null);
  function insert(text: string) {
    if (!view.current) return;
    const { from, to } = view.current.state.selection.main;
    const anchor = from + (text.includes("()") ? text.indexOf("()") + 1 : text.length);
    view.current.dispatch({ changes: { from, to, insert: text }, selection: { anchor } });
    view.current.focus();
  }
  return (
    <>
      <div class="symbols" role="toolbar" aria-label="Symbols">
        {form.symbols.map(([label, text]) => (
          <button
            key={label}
            type="button"
            title={text}
            aria-label={text}
            onClick={() => insert(text)}
          >
            {label}
          </button>
        ))}
      </div>
      <Editor
        {...bound(answer)}
        isPython={false}
        line={1}
        view={view}
        hint="One step a line, in plain text or LaTeX"
      />
      <div class="sheet">
        {preview?.isBlank ? (
          <p class="quiet">
            Start from <Pieces pieces={preview.rows.flatMap((row) => row.pieces)} />
          </p>
        ) : (
          preview?.rows.map((row, at) => <Step key={at} row={row} />)
        )}
      </div>
    </>
  );
}

const STANDINGS = {
  follows: <Badge status="passed" label="Follows" />,
  false: <Badge status="failed" label="Does not follow" />,
  unsure: <Badge status="review" label="Unsure" />,
};

function Step({ row }: { row: Row }) {
  return (
    <div class={`step ${row.standing} ${row.is_comment ? "quiet" : ""}`}>
      <span>{row.standing && STANDINGS[row.standing]}</span>
      <div>
        <div class="scroll">
          <Pieces pieces={row.pieces} />
        </div>
        {row.reason && <p class="note">{row.reason}</p>}
      </div>
    </div>
  );
}

function Pieces({ pieces }: { pieces: Piece[] }) {
  return pieces.map(({ kind, text, is_faulty }, at) => (
    <span key={at} class={`piece ${is_faulty ? "faulty" : ""}`}>
      {kind === "words" ? text : <Formula latex={text} />}
    </span>
  ));
}

/** One request at a time, so that quick typing builds no queue: the latest text goes next. */
function usePreview(answer: Answer): (Preview & { isBlank: boolean }) | undefined {
  const [shown, setShown] = useState<{ text: string; preview?: Preview }>();
  const isAsking = useRef(false);
  useLayoutEffect(() => {
    const { id, text } = answer;
    if (isAsking.current || shown?.text === text) return;
    isAsking.current = true;
    call("preview", { id, text })
      .catch(() => undefined)
      .then((preview) => {
        isAsking.current = false;
        setShown({ text, preview });
      });
  }, [answer.text, shown]);
  return shown?.preview && { ...shown.preview, isBlank: !shown.text.trim() };
}

const WIDGETS = {
  code: Python,
  line: Line,
  choice: Choice,
  prose: Writing,
  mathematics: Mathematics,
};
