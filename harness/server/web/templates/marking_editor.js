// The form below a line in which a comment is written. One is open at a time.
const MOST_SUGGESTED = 5;

let editing = null; // The open form, and the id and the place of its comment.

function newCommentId() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((number) => number.toString(36)).join("");
}

function giveReusable(reusable, place, id = newCommentId()) {
  save(`comment:${id}`, JSON.stringify({ ...place, reusable: reusable.number }));
}

function openEditor(holder, comment = null) {
  closeEditor();
  const form = document.querySelector("#editor").content.firstElementChild.cloneNode(true);
  const { text, cost, part } = form.elements;
  editing = { form, isNew: !comment, id: comment?.id ?? newCommentId(), place: placeOf.get(holder) ?? {} };
  if (comment) {
    text.value = comment.text;
    cost.value = comment.cost;
    part.value = comment.part || part.value;
  }
  form.oninput = saveEditor;
  form.onkeydown = keyInEditor;
  form.onsubmit = (event) => {
    event.preventDefault();
    closeEditor();
  };
  holder.append(form);
  drawNotes();
  suggest();
  text.focus();
}

function saveEditor() {
  const { text, cost, part } = editing.form.elements;
  text.required = Boolean(cost.value.trim()); // Points are only ever taken off with a reason.
  const typed = { ...editing.place, text: text.value, cost: cost.value, part: part.value };
  save(`comment:${editing.id}`, JSON.stringify(typed), TYPING_PAUSE_MS);
  suggest();
}

function suggest() {
  const words = editing.form.elements.text.value.toLowerCase().split(/\s+/);
  const matches = state.reusable.filter((one) => words.every((word) => one.text.toLowerCase().includes(word)));
  editing.form.querySelector(".suggestions").replaceChildren(...matches.slice(0, MOST_SUGGESTED).map(suggestion));
}

function suggestion(reusable) {
  const choice = button(reusable.text, () => {
    giveReusable(reusable, editing.place, editing.id);
    editing.form.elements.reuse.checked = false;
    closeEditor();
  });
  choice.append(costTag(reusable));
  return choice;
}

function closeEditor() {
  if (!editing) return;
  const { form, id } = editing;
  editing = null;
  if (form.elements.reuse.checked && form.elements.text.value.trim()) save(`reuse:${id}`, "yes");
  if (form.contains(document.activeElement)) form.parentElement.focus();
  form.remove();
  drawNotes();
  sendNow();
}

function dropIfNew() {
  if (editing.isNew) {
    editing.form.reset();
    saveEditor();
  }
  closeEditor();
}

function keyInEditor(event) {
  const stops = [editing.form.elements.text, ...editing.form.querySelectorAll(".suggestions button")];
  const position = stops.indexOf(event.target);
  const isAtEnd = position > 0 || event.target.selectionStart === event.target.value.length;
  const closes = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.tagName !== "BUTTON";
  event.stopPropagation();
  if (event.key === "Escape") dropIfNew();
  else if (closes) editing.form.requestSubmit();
  else if (event.key === "ArrowDown" && position >= 0 && isAtEnd) stops[position + 1]?.focus();
  else if (event.key === "ArrowUp" && position > 0) stops[position - 1].focus();
  else return;
  event.preventDefault();
}
