// Keys and a running total. The form works without them.
const form = /** @type {HTMLFormElement} */ (document.querySelector(".marking"));
const inputs = [...form.querySelectorAll("input")];
let isEdited = false;

/** @param {string} name */
const named = (name) => inputs.filter((input) => input.name === name);
/** @param {string | undefined} text */
const number = (text) => (text?.trim() ? Number(text.replace(",", ".")) : undefined);

function showTotal() {
  const most = Number(form.dataset.most);
  const start = number(named("start")[0]?.value) ?? number(form.dataset.judged) ?? Number.NaN;
  const ticked = named("item").filter((item) => item.checked);
  const points = [...ticked.map((item) => item.dataset.points), named("new points")[0]?.value];
  const sum = points.reduce((total, text) => total + (number(text) ?? 0), start);
  const total = Number(Math.min(Math.max(sum, 0), most).toFixed(4));
  form.querySelector("output")?.replaceChildren(Number.isNaN(sum) ? "" : `${total} of ${most}`);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const focused = /** @type {HTMLElement} */ (event.target);
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (event.key === "Enter" && (hasModifier || focused === document.body)) {
    // A key that is held down must not mark answers that nobody has seen.
    if (!event.repeat) form.requestSubmit();
  } else if (event.key === "Escape") {
    focused.blur();
  } else if (!hasModifier && !focused.matches("textarea, input:not([type=checkbox])")) {
    const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    if (target.matches("a, button, [type=checkbox]")) target.click();
    else target.focus();
    if (target instanceof HTMLInputElement) target.select();
  }
}

for (const button of form.querySelectorAll("button")) {
  const boxes = named(button.dataset.ticks ?? "none");
  if (!boxes.length) continue;
  button.hidden = false;
  button.addEventListener("click", () => {
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = checked;
  });
}
document.addEventListener("keydown", onKey);
form.addEventListener("input", () => {
  isEdited = true;
  showTotal();
});
form.addEventListener("submit", () => {
  isEdited = false;
});
window.addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
showTotal();
