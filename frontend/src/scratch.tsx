/** Runs the learner's own calls beside their answer. */

import { useEffect, useRef, useState } from "preact/hooks";
import { call, type Ran } from "./api";
import { Editor } from "./editor";
import { useTask } from "./hooks";
import { MOD, Notice, onShortcut } from "./parts";
import { progress } from "./progress";
import { recalled, remember } from "./storage";

type Props = {
  id: string;
  save: () => Promise<unknown>;
  example: string;
  replay?: { code: string };
};

export function ScratchPad({ id, save, example, replay }: Props) {
  const key = `scratch ${location.pathname} ${progress.workspace} ${id}`;
  const [typed, setTyped] = useState<string>();
  const code = typed ?? recalled(key) ?? example;
  const [ran, start] = useTask<Ran>();
  const pad = useRef<HTMLDetailsElement>(null);

  function edit(text: string) {
    setTyped(text);
    remember(key, text);
  }
  const run = (text: string) =>
    start(async () => {
      await save();
      return call("run", { id, code: text });
    });
  useEffect(() => {
    if (!replay || !pad.current) return;
    pad.current.open = true;
    // What the learner has typed there stays, above the case.
    const own = code === example ? "" : code.replace(replay.code, "").trim();
    const text = `${own}\n\n${replay.code}`.trim();
    edit(text);
    run(text);
  }, [replay]);
  useEffect(() => {
    if (ran.value) pad.current?.scrollIntoView({ block: "nearest" });
  }, [ran.value]);

  const { printed, raised } = ran.value ?? {};
  return (
    <details class="scratch" ref={pad} onKeyDown={onShortcut({ Enter: () => run(code) })}>
      <summary>Scratch pad</summary>
      <Editor
        label="Scratch pad"
        text={code}
        onEdit={edit}
        isPython
        hint="Call your functions here"
      />
      <div class="actions">
        <button type="button" onClick={() => run(code)} aria-busy={ran.busy}>
          Run <kbd>{MOD} ↵</kbd>
        </button>
        <span class="quiet">Shows what is printed, and the value of each expression.</span>
      </div>
      <output aria-label="Output" aria-busy={ran.busy}>
        <Notice>{ran.error}</Notice>
        {ran.value && (
          <pre class="printed">
            {printed}
            <span class="error">{raised}</span>
            {!(printed || raised) && <span class="quiet">It ran, with no output.</span>}
          </pre>
        )}
      </output>
    </details>
  );
}
