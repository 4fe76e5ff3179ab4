/** CodeMirror, as a component. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

const GAP = /raise NotImplementedError|(?<== )\.\.\.$/m;
const fromOutside = Annotation.define<boolean>();
const gutter = new Compartment();
const numberedFrom = (first: number) => lineNumbers({ formatNumber: (n) => `${n + first - 1}` });

const PYTHON = [
  pythonLanguage,
  syntaxHighlighting(classHighlighter),
  indentUnit.of("    "),
  indentOnInput(),
  closeBrackets(),
  keymap.of([...closeBracketsKeymap, indentWithTab]),
];

type Props = {
  label: string;
  text: string;
  onEdit: (text: string) => void;
  isPython: boolean;
  /** The number of its first line in the file. With none, lines have no numbers. */
  line?: number;
  hint?: string;
  takesFocus?: boolean;
  view?: { current: EditorView | null };
};

export function Editor(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const own = useRef<EditorView | null>(null);
  const view = props.view ?? own;
  const onEdit = useRef(props.onEdit);
  onEdit.current = props.onEdit;

  useLayoutEffect(() => {
    const gap = GAP.exec(props.text);
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: props.text,
      // With the gap selected, the first key replaces it.
      selection: gap
        ? { anchor: gap.index, head: gap.index + gap[0].length }
        : { anchor: props.text.length },
      extensions: [
        props.isPython ? PYTHON : [],
        history(),
        bracketMatching(),
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        gutter.of([]),
        placeholder(props.hint ?? ""),
        EditorState.tabSize.of(4),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": props.label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isTyped = !transactions.some((item) => item.annotation(fromOutside));
          if (docChanged && isTyped) onEdit.current(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    // On a tablet, focus would raise the keyboard over the statement.
    if (props.takesFocus && matchMedia("(pointer: fine)").matches) editor.focus();
    return () => editor.destroy();
  }, [props.isPython]);

  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString() ?? props.text;
    if (shown === props.text) return;
    const changes = difference(shown, props.text);
    view.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [props.text]);

  useLayoutEffect(() => {
    const numbers = props.line ? numberedFrom(props.line) : [];
    view.current?.dispatch({ effects: gutter.reconfigure(numbers) });
  }, [props.line, props.isPython]);

  return <div class={props.isPython ? "editor" : "editor words"} ref={parent} />;
}

/** The smallest single change, so that the cursor stays where it is. */
function difference(old: string, text: string) {
  const most = Math.min(old.length, text.length);
  let from = 0;
  let same = 0;
  while (from < most && old[from] === text[from]) from++;
  while (same < most - from && old.at(-1 - same) === text.at(-1 - same)) same++;
  return { from, to: old.length - same, insert: text.slice(from, text.length - same) };
}

/** Python to read, not to edit. */
export function Code({ text }: { text: string }) {
  const spans = useMemo(() => {
    const found: ComponentChild[] = [];
    const put = (piece: string, classes: string) =>
      found.push(<span class={classes}>{piece}</span>);
    highlightCode(text, pythonLanguage.parser.parse(text), classHighlighter, put, () =>
      found.push("\n"),
    );
    return found;
  }, [text]);
  return <pre class="code">{spans}</pre>;
}
