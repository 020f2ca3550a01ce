"use strict";
// Sorts and searches the table of students. Without this script the table still reads, in the order of the ids.
const section = document.getElementById("students");
const body = section.querySelector("tbody");
const headings = [...section.querySelectorAll("thead th")];
const search = section.querySelector("input");
const collator = new Intl.Collator(undefined, { numeric: true });

// "jose" finds "José".
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const students = [...body.rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent.trim());
  return { row, cells, words: fold(`${cells[0]} ${cells[2]} ${row.dataset.aliases}`) };
});

function sortBy(column) {
  const heading = headings[column];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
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
}

function filter() {
  const wanted = fold(search.value).split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const student of students) {
    student.row.hidden = !wanted.every((word) => student.words.includes(word));
    shown += !student.row.hidden;
  }
  section.querySelector("[role=status]").textContent = wanted.length ? `${shown} of ${students.length}` : "";
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(column));
  heading.append(button);
});
search.parentElement.hidden = false;
search.addEventListener("input", filter);
// Coming back from a student's page, the browser refills the field without an input event.
window.addEventListener("pageshow", filter);
