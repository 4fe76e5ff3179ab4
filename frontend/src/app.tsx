/** The page: a header, and the screen that the address names. */

import { python } from "@codemirror/lang-python";
import { EditorView } from "@codemirror/view";
import katex from "katex";
import { render } from "preact";
import type { Backend } from "./backend";

type Course = { chapters: { name: string; title: string }[] };
type Lesson = { sections: { html: string; exercises: string[] }[] };

export function start(backend: Backend): void {
  const [header, state, main] = ["header", "span", "main"].map((x) => document.createElement(x));
  if (!(header && state && main)) return;
  header.append(state, backend.controls ?? "");
  document.body.append(header, main);
  backend.watch?.((text) => state.replaceChildren(text));
  const show = async () => {
    const [, chapter, id] = location.hash.split("/");
    render(null, main);
    if (!chapter) {
      const course = (await backend.call({ op: "course" })) as Course;
      render(
        course.chapters.map((x) => (
          <p key={x.name}>
            <a href={`#/${x.name}`}>{x.title}</a>
          </p>
        )),
        main,
      );
    } else if (!id) {
      const lesson = (await backend.call({ op: "chapter", chapter })) as Lesson;
      render(
        lesson.sections.map((x) => (
          <section key={x.html}>
            <div dangerouslySetInnerHTML={{ __html: x.html }} />
            {x.exercises.map((id) => (
              <p key={id}>
                <a href={`#/${chapter}/${id}`}>{id}</a>
              </p>
            ))}
          </section>
        )),
        main,
      );
      for (const x of main.querySelectorAll<HTMLElement>(".math"))
        katex.render(x.textContent, x, { throwOnError: false });
    } else {
      const { text } = (await backend.call({ op: "open", id })) as { text: string };
      const view = new EditorView({ doc: text, extensions: python() });
      const verdict = document.createElement("pre");
      const check = async () => {
        await backend.call({ op: "save", id, base: text, text: view.state.doc.toString() });
        verdict.textContent = JSON.stringify(await backend.call({ op: "check", id }));
      };
      render(
        <div ref={(x) => x?.append(view.dom, verdict)}>
          <button type="button" onClick={check}>
            Check
          </button>
        </div>,
        main,
      );
    }
  };
  addEventListener("hashchange", show);
  show();
}
