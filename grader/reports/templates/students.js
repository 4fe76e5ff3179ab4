// Sorts and filters the table of students. Without it, those who need help come first.
(() => {
  const table = /** @type {HTMLTableElement} */ (document.querySelector("table.students"));
  const filters = /** @type {HTMLElement} */ (document.querySelector(".filters"));
  const [search, choice, count] =
    /** @type {[HTMLInputElement, HTMLSelectElement, HTMLOutputElement]} */ ([...filters.children]);
  const body = /** @type {HTMLTableSectionElement} */ (table.tBodies[0]);
  const rows = [...body.rows];
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  const collator = new Intl.Collator(undefined, { numeric: true });
  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  function filter() {
    const words = folded(search.value).split(/\s+/);
    for (const row of rows) {
      const text = folded(row.textContent);
      const isChosen = !choice.value || row.querySelector(choice.value);
      row.hidden = !(isChosen && words.every((word) => text.includes(word)));
    }
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  }

  /** @param {HTMLElement} header @param {number} column */
  function sort(header, column) {
    const now = header.getAttribute("aria-sort");
    const reversed = now && (now === "ascending" ? "descending" : "ascending");
    const order = reversed ?? header.dataset.order ?? "ascending";
    const sign = order === "ascending" ? 1 : -1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    const keyed = rows.map((row) => {
      const cell = row.cells[column];
      return { row, key: cell?.dataset.sort ?? cell?.textContent.trim() ?? "" };
    });
    const isNumeric = rows[0]?.cells[column]?.dataset.sort !== undefined;
    /** @type {(a: string, b: string) => number} */
    const compare = isNumeric ? (a, b) => Number(a) - Number(b) : collator.compare;
    // What has no value, such as a pending grade, comes last either way.
    keyed.sort((a, b) => Number(!a.key) - Number(!b.key) || sign * compare(a.key, b.key));
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  }

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sort(header, column));
    header.append(button);
  });
  filters.addEventListener("input", filter);
  // A link to a student must not lead to a row that is filtered out.
  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target).closest("a")?.hash.slice(1);
    if (!target || !document.getElementById(target)?.hidden) return;
    search.value = choice.value = "";
    filter();
  });
  filters.hidden = false;
})();
