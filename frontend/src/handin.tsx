/** Handing in a release: as a zip to upload, or straight to a class server. */

import { useState } from "preact/hooks";
import { allSaved } from "./answer";
import { type Course, call, counted, type HandedIn } from "./api";
import { useLoaded, useObserved, useTask } from "./hooks";
import { Chips, countDone, idsOf, Notice } from "./parts";
import { progress } from "./progress";
import { Marks } from "./verdict";

export function HandIn({ course }: { course: Course }) {
  useObserved(progress);
  const contents = useLoaded(() => call("package", {}));
  const [{ value, error, busy }, start] = useTask<HandedIn>();
  const [link, setLink] = useState("");
  const ids = idsOf(course.chapters);

  const submit = (to: string) =>
    start(async () => {
      await allSaved();
      let reply = await call("submit", { link: to, anyway: false });
      if (reply.lacking) {
        if (!confirm(`${reply.lacking}\nHand it in all the same?`))
          throw new Error("Nothing was handed in.");
        reply = await call("submit", { link: to, anyway: true });
      }
      if (reply.download) {
        const { name, url } = reply.download;
        Object.assign(document.createElement("a"), { href: url, download: name }).click();
      }
      return reply;
    });
  function send(event: Event) {
    event.preventDefault();
    submit(link);
  }

  return (
    <div class="page">
      <h1>Hand in {course.assignment}</h1>
      <p class="quiet">
        {countDone(ids)} of {counted(ids.length, "exercise")} done. Grading runs further, hidden
        cases.
      </p>
      <Chips ids={ids} chapters={course.chapters} />
      <div class="ways">
        <section class="card">
          <h2>As a zip</h2>
          <p>Upload this one file where your instructor says.</p>
          <p class="quiet">{contents.value && `It holds ${contents.value.files.join(", ")}.`}</p>
          <button type="button" class="main" onClick={() => submit("")} disabled={busy}>
            Check and download
          </button>
        </section>
        {contents.value?.can_send && (
          <form class="card" onSubmit={send}>
            <h2>To a class server</h2>
            <label>
              Your sign-in link
              <input
                class="wide"
                type="password"
                autocomplete="off"
                required
                value={link}
                onInput={(event) => setLink(event.currentTarget.value)}
              />
            </label>
            <button type="submit" disabled={busy}>
              Hand in
            </button>
          </form>
        )}
      </div>
      <div aria-live="polite" aria-busy={busy}>
        <Notice>{error ?? contents.error}</Notice>
        <Notice tone="passed">
          {value?.download
            ? `Downloaded ${value.download.name}. Hand in that zip.`
            : value?.receipt}
        </Notice>
        {value?.notes.map((note) => (
          <Notice key={note} tone="review">
            {note}
          </Notice>
        ))}
        {value && <Marks marks={value.marks} chapters={course.chapters} />}
      </div>
    </div>
  );
}
