// What the keyboard and the mouse do on the marking page.
const markInputs = () => inputs.filter((input) => input.dataset.possible && !input.closest("label").hidden);
const overallInput = inputs.at(-1);
const nextLink = desk.querySelector("#next");
let current = null; // The line that comments go on.

function goTo(line) {
  if (!line) return;
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

function move(step, isWanted) {
  const start = lines.indexOf(current);
  const ahead = step > 0 ? lines.slice(start + 1) : lines.slice(0, Math.max(start, 0)).reverse();
  goTo(ahead.find(isWanted) ?? current);
}

function goToNextFinding() {
  const withFindings = lines.filter((line) => line.querySelector(".finding"));
  goTo(withFindings.find((line) => lines.indexOf(line) > lines.indexOf(current)) ?? withFindings[0]);
}

function goToMark(input) {
  input?.focus();
  input?.select();
}

function saveInput(input, delay) {
  const value = input === overallInput ? JSON.stringify({ text: input.value }) : input.value;
  save(input.dataset.field, value, delay);
}

function giveFullMarks() {
  const isBlank = (input) => !input.value.trim() && input.closest("label").dataset.kind !== "whole";
  for (const input of markInputs().filter(isBlank)) {
    input.value = input.dataset.possible;
    saveInput(input, 0);
  }
}

// The page is inert meanwhile, so that keys meant for the next student cannot change this one's marks.
async function goToNextStudent() {
  closeEditor();
  const focused = document.activeElement;
  desk.inert = true;
  if (await sendNow()) return location.assign(nextLink.href);
  desk.inert = false;
  focused.focus();
  desk.querySelector("#troubles").scrollIntoView({ block: "nearest" });
}

function leaveMark(input) {
  const following = markInputs()[markInputs().indexOf(input) + 1];
  if (following) goToMark(following);
  else goToNextStudent();
}

function confirmSecondLook() {
  if (state.needsSecondLook) save("second-look", "yes");
}

const hasCode = (line) => line.firstChild.textContent.trim();
const startsDefinition = (line) => /^\s*(async def|def|class) /.test(line.firstChild.textContent);
const KEYS = {
  n: goToNextStudent,
  f: giveFullMarks,
  m: () => goToMark(markInputs().find((input) => !input.value) ?? markInputs()[0]),
  o: () => overallInput.focus(),
  l: confirmSecondLook,
  j: () => move(1, hasCode),
  k: () => move(-1, hasCode),
  J: () => move(1, startsDefinition),
  K: () => move(-1, startsDefinition),
  s: goToNextFinding,
  c: () => lines.length && openEditor(current ?? lines[0]),
};
// These act on the line, so it must have the focus.
const LINE_KEYS = {
  ArrowDown: KEYS.j,
  ArrowUp: KEYS.k,
  Enter: KEYS.c,
  d: () => toggleNextFinding(notesOn(current, findingsNow()).filter((finding) => finding.canBeDismissed)),
  x: () => notesOn(current, commentsNow()).slice(-1).forEach(removeComment),
};

// Each press dismisses one more of the line's findings. When none is left, it restores them all.
function toggleNextFinding(findings) {
  const standing = findings.find((finding) => !finding.isDismissed);
  (standing ? [standing] : findings).forEach(toggleFinding);
}

function actionFor(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return null;
  if (target === overallInput) {
    const leaves = key === "Escape" || (key === "Enter" && !event.shiftKey);
    return leaves ? () => nextLink.focus() : null;
  }
  if (key === "Enter" && markInputs().includes(target)) return () => leaveMark(target);
  if (target !== current) return KEYS[key];
  const reusable = /^[1-9]$/.test(key) && state.reusable[Number(key) - 1];
  if (reusable) return () => giveReusable(reusable, placeOf.get(current));
  return LINE_KEYS[key] ?? KEYS[key];
}

addEventListener("keydown", (event) => {
  if (desk.inert && !event.ctrlKey && !event.metaKey && event.key.length === 1) return event.preventDefault();
  const action = !desk.inert && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("pageshow", (event) => event.persisted && location.reload()); // After Back.

for (const line of lines) {
  line.onfocus = () => {
    current?.classList.remove("current");
    current = line;
    line.classList.add("current");
  };
  line.onclick = (event) => {
    const isOnCode = event.target === line || line.firstChild.contains(event.target);
    if (isOnCode && getSelection().isCollapsed) openEditor(line);
  };
}
for (const input of inputs) input.oninput = () => saveInput(input, TYPING_PAUSE_MS);
marksForm.onsubmit = (event) => event.preventDefault();
desk.querySelector("#second-look button").onclick = confirmSecondLook;
nextLink.onclick = (event) => {
  event.preventDefault();
  goToNextStudent();
};

draw();
showSaving();
KEYS.m();
