// Sorts and searches the table of students. Without this script the table still reads, in the order of the ids.
const section = document.getElementById("students");
const body = section.querySelector("tbody");
const headings = [...section.querySelectorAll("thead th")];
const search = section.querySelector("input");
const folds = [...document.querySelectorAll("details")];
const collator = new Intl.Collator(undefined, { numeric: true });

const students = [...body.rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent.trim());
  return { row, cells, finds: finder(row.dataset.names, cells[2]) };
});
let sorts = []; // Each is a column and a sign. The earlier ones settle the ties of the later.

function sortBy(column, sign) {
  const heading = headings[column];
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  students.sort((one, other) => {
    const [a, b] = [one.cells[column], other.cells[column]];
    // A blank is not a zero: it goes last in both directions.
    return a === "" || b === "" ? (a === "") - (b === "") : sign * compare(a, b);
  });
  body.replaceChildren();
  body.append(...students.map((student) => student.row));
  sorts = [...sorts.filter(([earlier]) => earlier !== column), [column, sign]];
}

function filter() {
  const terms = searchTerms(search.value);
  let shown = 0;
  for (const student of students) {
    student.row.hidden = !terms.every(student.finds);
    shown += !student.row.hidden;
  }
  section.querySelector("[role=status]").textContent = terms.length ? `${shown} of ${students.length}` : "";
}

// Back may load the page anew. Once it is as it was left, the browser finds the place on it again by itself.
function remember() {
  history.replaceState({ sorts, query: search.value, open: folds.map((fold) => fold.open) }, "");
}

function restore(state) {
  state.sorts.filter(([column]) => column < headings.length).forEach(([column, sign]) => sortBy(column, sign));
  folds.forEach((fold, index) => (fold.open = Boolean(state.open[index])));
  search.value = state.query;
  filter();
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(column, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1));
  heading.append(button);
});
search.parentElement.hidden = false;
search.addEventListener("input", filter);
search.addEventListener("change", remember);
document.addEventListener("click", remember); // That is each sort, and each link by which the page is left.
if (history.state) restore(history.state);
