// The filter, the ticks for whole chapters and the total. The form works without them.
/** @typedef {HTMLInputElement} Input */
/** @typedef {{row: HTMLElement, take: Input, points: Input, bonus: Input, text: string}} Offer */

/** @param {string} selector @param {ParentNode} parent */
const all = (selector, parent = document) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
/** @param {string} selector @param {ParentNode} parent */
const one = (selector, parent = document) =>
  /** @type {HTMLElement} */ (parent.querySelector(selector));

const form = one("#terms");
const filter = /** @type {Input} */ (one("#filter"));
const onlyChosen = /** @type {Input} */ (one("#only-chosen"));
const chapters = all(".chapter").map((element) => ({
  element,
  whole: /** @type {Input} */ (one(".whole input", element)),
  offers: all(".offer", element).map((row) => {
    const [take, points, bonus] = /** @type {[Input, Input, Input]} */ (all("input", row));
    const parts = [one(".title", element), ...all(".take, .facts, pre, .writing", row)];
    const text = parts.map((x) => x.textContent).join(" ");
    return { row, take, points, bonus, text: text.toLowerCase() };
  }),
}));
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${+count.toFixed(4)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {Offer[]} offers */
const shown = (offers) => offers.filter((x) => !x.row.hidden);
/** @param {Offer[]} offers */
const taken = (offers) => offers.filter((x) => x.take.checked);
/** @param {Offer[]} offers */
const sum = (offers) => offers.reduce((total, x) => total + Number(x.points.value), 0);

function count() {
  for (const { element, whole, offers } of chapters) {
    const [visible, some] = [shown(offers).length, taken(shown(offers)).length];
    whole.checked = some === visible;
    whole.indeterminate = some > 0 && some < visible;
    one(".whole span", element).textContent =
      visible < offers.length ? "All that are shown" : "The whole chapter";
    const chosen = taken(offers).length;
    one(".count", element).textContent = chosen ? `${chosen} chosen of ` : "";
  }
  const chosen = taken(chapters.flatMap((x) => x.offers));
  const points = counted(sum(chosen.filter((x) => !x.bonus.checked)), "point");
  const bonus = sum(chosen.filter((x) => x.bonus.checked));
  one("#total").textContent =
    `${counted(chosen.length, "exercise")}, ${points}${bonus ? ` + ${+bonus.toFixed(4)}` : ""}`;
}

function narrow() {
  const words = filter.value.toLowerCase().match(/[^\s,]+/g) ?? [];
  for (const { element, offers } of chapters) {
    for (const { row, take, text } of offers) {
      const matches = words.every((word) => text.includes(word));
      row.hidden = !matches || (onlyChosen.checked && !take.checked);
    }
    element.hidden = !shown(offers).length;
    element.toggleAttribute("open", words.length > 0 || taken(offers).length > 0);
  }
  one("#no-match").hidden = chapters.some((x) => !x.element.hidden);
}

for (const { element, whole, offers } of chapters) {
  whole.removeAttribute("name"); // the ticks below it say all
  whole.addEventListener("input", () => {
    for (const { take } of shown(offers)) take.checked = whole.checked;
  });
  // A browser cannot point at a faulty field that is folded away.
  for (const { row, points } of offers) {
    points.addEventListener("invalid", () => {
      element.hidden = row.hidden = false;
      element.toggleAttribute("open", true);
    });
  }
}
const filters = one("#filters");
filters.hidden = false;
filters.addEventListener("input", narrow);
filters.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
form.addEventListener("input", count);
addEventListener("pageshow", count);

const zone = /** @type {Input | undefined} */ (all("[data-guessed]")[0]);
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && [...(zone.list?.options ?? [])].some((x) => x.value === own)) zone.value = own;
