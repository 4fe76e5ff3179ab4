/** The buttons by which work leaves the browser and comes back, as a zip. */

import { pendingAnswers } from "../answer";
import { messageOf } from "../api";
import type { Backend, Request } from "../backend";

type Reply = { error?: string; url?: string; would_replace?: string[] };

function button(label: string, action: () => unknown): HTMLButtonElement {
  const fields = { type: "button", className: "plain", textContent: label, onclick: action };
  return Object.assign(document.createElement("button"), fields);
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

const complain = (error: unknown) => alert(messageOf(error));

export function controls(name: string, call: Backend["call"]): HTMLElement {
  async function ask(request: Request): Promise<Reply> {
    await Promise.all(pendingAnswers().map((answer) => answer.sync()));
    const reply = (await call(request)) as Reply;
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  async function download(): Promise<void> {
    const { url } = await ask({ op: "export" });
    const unsaved = pendingAnswers().map((answer) => answer.id);
    const question = `The zip lacks your last changes to ${unsaved.join(", ")}. Download it anyway?`;
    if (unsaved.length > 0 && !confirm(question)) return;
    Object.assign(document.createElement("a"), { href: url, download: `${name}.zip` }).click();
  }

  async function upload(zip: string, mayReplace: string[] = []): Promise<void> {
    const replaced = (await ask({ op: "import", zip, may_replace: mayReplace })).would_replace;
    if (!replaced) return alert("Your work is imported.");
    const question =
      `The zip would replace your work on ${replaced.join(", ")}. Replace it?\n\n` +
      "Your later downloads hold a copy of it, in .mlkata/replaced/.";
    if (confirm(question)) await upload(zip, replaced);
  }

  const fields = { type: "file", accept: ".zip", hidden: true };
  const picker = Object.assign(document.createElement("input"), fields);
  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.value = ""; // so that the same file can be chosen again
    if (file) base64(file).then(upload).catch(complain);
  };
  const group = document.createElement("span");
  group.append(
    button("Download work", () => download().catch(complain)),
    button("Import work", () => picker.click()),
    picker,
  );
  return group;
}
