/** The buttons by which work leaves the browser and comes back, as a zip. */

import type { Backend } from "../backend";

type Reply = { error?: string; zip?: string; would_replace?: string[] };

function button(label: string, action: () => unknown): HTMLButtonElement {
  const element = Object.assign(document.createElement("button"), { type: "button" });
  element.textContent = label;
  element.onclick = action;
  return element;
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

export function controls(name: string, call: Backend["call"]): HTMLElement {
  async function download(): Promise<void> {
    const { zip, error } = (await call({ op: "export" })) as Reply;
    if (!zip) return alert(error);
    const bytes = Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
    Object.assign(document.createElement("a"), { href, download: `${name}.zip` }).click();
  }

  async function upload(zip: string, mayReplace: string[] = []): Promise<void> {
    const reply = (await call({ op: "import", zip, may_replace: mayReplace })) as Reply;
    if (reply.error) return alert(reply.error);
    if (!reply.would_replace) return location.reload();
    const question =
      `The zip would replace your work on ${reply.would_replace.join(", ")}.\n\n` +
      "Replace it? To keep a copy, cancel and download your work first.";
    if (confirm(question)) await upload(zip, reply.would_replace);
  }

  const picker = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".zip",
    hidden: true,
  });
  picker.onchange = async () => {
    const file = picker.files?.[0];
    picker.value = ""; // so that the same file can be chosen again
    if (file) await upload(await base64(file));
  };
  const group = Object.assign(document.createElement("span"), { className: "controls" });
  const choose = () => picker.click();
  group.append(button("Download work", download), " ", button("Import work", choose), picker);
  return group;
}
