// Draws the marking page's state: the marks, the sums, and the comments and findings beside their lines.
const MOST_BY_KEY = 9;

const inputs = [...marksForm.querySelectorAll("[data-field]")];
const lines = [...desk.querySelectorAll(".listing > div")];
const placeOf = new Map();
const lineAt = new Map();
for (const listing of desk.querySelectorAll(".listing")) {
  const file = JSON.parse(listing.closest(".file").dataset.file);
  [...listing.children].forEach((line, index) => {
    const place = { file, cell: Number(listing.dataset.cell), line: index + 1 };
    placeOf.set(line, place);
    lineAt.set(placeKey(place), line);
    line.tabIndex = -1;
  });
}

function placeKey(place) {
  return JSON.stringify([place.file, place.cell, place.line]);
}

function notesOn(line, notes) {
  return notes.filter((note) => lineAt.get(placeKey(note)) === line);
}

function costTag(comment) {
  if (comment.cost && !comment.isCharged) return element("small", {}, ` (${comment.part} is gone, so this costs nothing)`);
  return comment.cost && element("span", { className: "cost" }, ` −${comment.cost} ${comment.part}`);
}

// The comments as the marker has left them, also those that the server has yet to take.
function commentsNow() {
  const byId = new Map(state.comments.map((comment) => [comment.id, comment]));
  const refused = [...troubles].filter(([, trouble]) => trouble.stamp === null);
  for (const [field, value] of [...refused.map(([name, trouble]) => [name, trouble.value]), ...unsent]) {
    const id = field.match(/^comment:(?!overall$)(.*)/)?.[1];
    if (!id) continue;
    const typed = { id, text: "", reusable: null, isCharged: true, ...JSON.parse(value || "{}") };
    const words = state.reusable.find((one) => one.number === typed.reusable);
    if (words || typed.text.trim()) byId.set(id, { ...byId.get(id), ...typed, ...words });
    else byId.delete(id);
  }
  return [...byId.values()];
}

function findingsNow() {
  const isDismissed = (finding) => Boolean(unsent.get(finding.field) ?? finding.isDismissed);
  return state.findings.map((finding) => ({ ...finding, isDismissed: isDismissed(finding) }));
}

function toggleFinding(finding) {
  if (finding.canBeDismissed) save(finding.field, finding.isDismissed ? "" : "yes");
}

function findingNote(finding) {
  const label = finding.isDismissed ? "Restore" : "Dismiss";
  return element(
    "p",
    { className: "drawn finding" },
    finding.isBanned && element("span", { className: "tag bad" }, "banned"),
    element(finding.isDismissed ? "s" : "span", {}, ` ${finding.text} `),
    finding.canBeDismissed && button(label, () => toggleFinding(finding)),
  );
}

function removeComment(comment) {
  save(`comment:${comment.id}`, "");
}

function commentNote(comment) {
  const field = `comment:${comment.id}`;
  const note = element(
    "p",
    { className: "drawn remark" },
    comment.text,
    costTag(comment),
    element("small", {}, ` ${isUnsaved(field) ? "not saved yet" : state.markers[field]} `),
    comment.isEarlier && element("span", { className: "tag" }, "on an earlier submission"),
    comment.reusable === null && button("Edit", () => openEditor(note.parentElement, comment)),
    button("Remove", () => removeComment(comment)),
  );
  return note;
}

function putBesideItsLine(entry, note) {
  const line = lineAt.get(placeKey(entry));
  if (!line) note.prepend(entry.place ? `${entry.place}: ` : "");
  const holder = line ?? desk.querySelector("#loose-notes");
  holder.insertBefore(note, holder.querySelector(".editor"));
}

function drawNotes() {
  const focusedLine = document.activeElement.closest(".drawn")?.closest(".listing > div");
  desk.querySelectorAll(".drawn").forEach((note) => note.remove());
  for (const finding of findingsNow()) putBesideItsLine(finding, findingNote(finding));
  for (const comment of commentsNow().filter((one) => one.id !== editing?.id)) {
    const field = `comment:${comment.id}`;
    if (!isUnsaved(field)) seen[field] = state.stamps[field];
    putBesideItsLine(comment, commentNote(comment));
  }
  focusedLine?.focus();
}

// An input that the marker is in keeps its text and its old stamp, so that typing there meets any conflict.
function drawInputs(evenIfFocused) {
  for (const input of inputs) {
    const field = input.dataset.field;
    input.ariaInvalid = String(troubles.has(field));
    if (isUnsaved(field) || (input === document.activeElement && field !== evenIfFocused)) continue;
    input.value = state.values[field] ?? "";
    seen[field] = state.stamps[field];
  }
  for (const label of desk.querySelectorAll("[data-marker-of]")) {
    label.textContent = state.markers[label.dataset.markerOf] ?? "";
  }
}

// A part with items shows those, unless it has a mark as a whole.
function drawWholeOrItems() {
  for (const whole of desk.querySelectorAll(".mark[data-kind=whole]")) {
    const isWhole = Boolean(whole.control.value);
    whole.hidden = !isWhole && whole.control !== document.activeElement;
    for (const item of desk.querySelectorAll(".mark[data-kind=item]")) {
      if (item.dataset.part === whole.dataset.part) item.hidden = isWhole && !item.control.value;
    }
  }
}

function sumRow(sum) {
  const title = element("th", { scope: "row" }, `${sum.title} `, element("small", {}, sum.remark));
  return element("tr", {}, title, element("td", { className: "number" }, sum.points));
}

function reusableRow(comment, index) {
  const key = index < MOST_BY_KEY && element("kbd", {}, String(index + 1));
  return element("p", {}, key, ` ${comment.text}`, costTag(comment));
}

function draw(evenIfFocused = "") {
  drawInputs(evenIfFocused);
  drawWholeOrItems();
  drawNotes();
  const warnings = state.warnings.map((text) => element("p", { className: "warning" }, text));
  const none = element("p", { className: "quiet" }, "None yet. Tick “Keep for reuse” as you write one.");
  desk.querySelector("#warnings").replaceChildren(...warnings);
  desk.querySelector("#second-look").hidden = !state.needsSecondLook;
  desk.querySelector("#sums").replaceChildren(...state.sums.map(sumRow));
  desk.querySelector("#total").textContent = state.total;
  desk.querySelector("#reusable").replaceChildren(...(state.reusable.length ? state.reusable.map(reusableRow) : [none]));
}
