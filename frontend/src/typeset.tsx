/** Shows what Python has rendered, with KaTeX for the formulas. */

import katex from "katex";
import { useLayoutEffect, useRef } from "preact/hooks";

function typeset(latex: string, element: HTMLElement, displayMode: boolean): void {
  // Untrusted, KaTeX makes no link, picture or attribute of a formula.
  const limits = { trust: false, maxSize: 20, maxExpand: 1000 };
  katex.render(latex, element, { displayMode, throwOnError: false, strict: false, ...limits });
}

/** `html` must come from grader/web/lessons.py, which lets no markup through. */
export function Prose({ html, inline }: { html: string; inline?: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    element.current.innerHTML = html;
    for (const formula of element.current.querySelectorAll<HTMLElement>(".math")) {
      typeset(formula.textContent, formula, formula.classList.contains("display"));
    }
  }, [html]);
  return inline ? <span ref={element} /> : <div class="prose" ref={element} />;
}

export function Formula({ latex }: { latex: string }) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current) typeset(`\\displaystyle ${latex}`, element.current, false);
  }, [latex]);
  return <span ref={element} />;
}
