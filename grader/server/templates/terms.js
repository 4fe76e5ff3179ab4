// The filter, the ticks for whole chapters and the total. The form works without them.
const form = document.getElementById("terms");
const [filter, onlyChosen] = ["filter", "only-chosen"].map((id) => document.getElementById(id));
const chapters = [...form.querySelectorAll(".chapter")].map((element) => ({
  element,
  whole: element.querySelector(".whole input"),
  offers: [...element.querySelectorAll(".offer")].map((row) => {
    const [take, points, bonus] = row.querySelectorAll("input");
    const parts = [element.querySelector(".title"), ...row.querySelectorAll(".take, .facts, pre, .writing")];
    return { row, take, points, bonus, text: parts.map((x) => x.textContent).join(" ").toLowerCase() };
  }),
}));
const counted = (count, noun) => `${+count.toFixed(4)} ${noun}${count === 1 ? "" : "s"}`;
const shown = (offers) => offers.filter((x) => !x.row.hidden);
const taken = (offers) => offers.filter((x) => x.take.checked);
const sum = (offers) => offers.reduce((total, x) => total + Number(x.points.value), 0);

function count() {
  for (const { element, whole, offers } of chapters) {
    const [all, some] = [shown(offers).length, taken(shown(offers)).length];
    whole.checked = some === all;
    whole.indeterminate = some > 0 && some < all;
    whole.nextElementSibling.textContent = all < offers.length ? "All that are shown" : "The whole chapter";
    const chosen = taken(offers).length;
    element.querySelector(".count").textContent = chosen ? `${chosen} chosen of ` : "";
  }
  const chosen = taken(chapters.flatMap((x) => x.offers));
  const [points, bonus] = [false, true].map((is) => sum(chosen.filter((x) => x.bonus.checked === is)));
  document.getElementById("total").textContent =
    `${counted(chosen.length, "exercise")}, ${counted(points, "point")}` + (bonus ? ` + ${+bonus.toFixed(4)}` : "");
}

function narrow() {
  const words = filter.value.toLowerCase().match(/[^\s,]+/g) ?? [];
  for (const { element, offers } of chapters) {
    for (const { row, take, text } of offers) {
      row.hidden = !words.every((word) => text.includes(word)) || (onlyChosen.checked && !take.checked);
    }
    element.hidden = !shown(offers).length;
    element.open = words.length > 0 || taken(offers).length > 0;
  }
  document.getElementById("no-match").hidden = chapters.some((x) => !x.element.hidden);
}

for (const { whole, offers } of chapters) {
  whole.removeAttribute("name"); // the ticks below it say all
  whole.addEventListener("input", () => shown(offers).forEach((x) => (x.take.checked = whole.checked)));
}
const filters = document.getElementById("filters");
filters.hidden = false;
filters.addEventListener("input", narrow);
filters.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
form.addEventListener("input", count);
addEventListener("pageshow", count);
// A browser cannot point at a faulty field that is folded away.
form.addEventListener("invalid", ({ target }) => {
  const row = target.closest(".offer");
  if (row) Object.assign(row.parentElement, { hidden: (row.hidden = false), open: true });
}, true);

const zone = form.querySelector("[data-guessed]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && [...zone.list.options].some((x) => x.value === own)) zone.value = own;
