/** A verdict, with the call that it is about. */

import type { ComponentChildren } from "preact";
import type { Chapter, Evidence, Mark, Score, Value } from "./api";
import { Code } from "./editor";
import { Badge, linkTo, wordsFor } from "./parts";

type Props = {
  mark: Mark;
  isStale?: boolean;
  onReplay?: (code: string) => void;
  children?: ComponentChildren;
};

const points = ({ score, max_score }: Score) => `${+score.toFixed(2)}/${+max_score.toFixed(2)}`;

export function Verdict({ mark, isStale, onReplay, children }: Props) {
  const { evidence } = mark;
  return (
    <section class={`verdict ${mark.status}`} aria-label="Verdict">
      <header>
        <Badge status={mark.status} />
        <h3>{wordsFor(mark.status)}</h3>
        <span class="quiet">
          {mark.status !== "answered" && points(mark)}
          {isStale && " · before your last edit"}
        </span>
        {children}
      </header>
      {mark.parts.length > 0 && (
        <ul class="parts">
          {mark.parts.map((part) => (
            <li key={part.name}>
              <Badge status={part.status} /> {part.name} <span class="quiet">{points(part)}</span>
            </li>
          ))}
        </ul>
      )}
      {mark.status !== "todo" && <Message text={mark.message} />}
      {evidence && <Case evidence={evidence} />}
      {evidence?.replay && onReplay && (
        <button type="button" onClick={() => onReplay(evidence.replay)}>
          Run this case in the scratch pad
        </button>
      )}
    </section>
  );
}

/** The judge indents what it quotes, or puts it in backticks. */
function Message({ text }: { text: string }) {
  const blocks = text.match(/(?:^ .*\n?)+|^.+/gm) ?? [];
  return blocks.map((block, at) =>
    block.startsWith(" ") ? (
      <pre key={at}>{block.replace(/^ {4}/gm, "")}</pre>
    ) : (
      <p key={at}>
        {block.split(/`([^`]+)`/).map((x, n) => (n % 2 ? <code key={n}>{x}</code> : x))}
      </p>
    ),
  );
}

function Case({ evidence }: { evidence: Evidence }) {
  return (
    <>
      <span class="eyebrow">The call</span>
      <Code text={evidence.call} />
      <div class="sides">
        <Side title="Expected" value={evidence.want} />
        <Side title="Got" value={evidence.got} />
      </div>
      {evidence.printed && (
        <figure aria-label="Printed">
          <figcaption class="eyebrow">Printed</figcaption>
          <pre class="printed">{evidence.printed}</pre>
        </figure>
      )}
    </>
  );
}

function Side({ title, value }: { title: string; value: Value | null }) {
  return (
    value && (
      <figure class={title.toLowerCase()} aria-label={title}>
        <figcaption>
          <span class="eyebrow">{title}</span> <span class="quiet">{value.caption}</span>
        </figcaption>
        <pre>
          {value.spans.map(([text, differs], at) =>
            differs ? <mark key={at}>{text}</mark> : text,
          )}
        </pre>
      </figure>
    )
  );
}

/** Several verdicts, a line each. */
export function Marks({ marks, chapters }: { marks: Mark[]; chapters: Chapter[] }) {
  return (
    <ul class="marks">
      {marks.map((mark) => (
        <li key={mark.id}>
          <Badge status={mark.status} />
          <div>
            <a href={linkTo(chapters, mark.id)}>{mark.id}</a>
            <Message text={mark.message} />
          </div>
          <span class="quiet">{mark.status === "answered" ? "answered" : points(mark)}</span>
        </li>
      ))}
    </ul>
  );
}
