// Saves the marking page's fields as they are typed: one at a time, in order, and again after a failure.
const TYPING_PAUSE_MS = 400;
const RETRY_MS = 3000;
const FORBIDDEN = 403;

const desk = document.querySelector(".desk");
const marksForm = desk.querySelector("form.marks");
const tokenInput = marksForm.elements.csrfmiddlewaretoken;
let state = JSON.parse(desk.dataset.state);
const seen = { ...state.stamps }; // The stamp of what the page shows in each field.
const unsent = new Map(); // A value for each field. It stays here until the server has answered.
const troubles = new Map(); // For each field that was refused: its value, the cause, and after a conflict the stamp.
let outage = "";
let timer = null;
let sending = null;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function button(label, onclick) {
  return element("button", { type: "button", onclick }, label);
}

function isUnsaved(field) {
  return unsent.has(field) || troubles.has(field);
}

function save(field, value, delay = 0) {
  unsent.set(field, value);
  troubles.delete(field);
  sendAfter(delay);
  showSaving();
  drawNotes();
}

function sendAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(sendNow, delay);
}

// Resolves to whether everything is saved.
async function sendNow() {
  sending ??= sendAll().finally(() => (sending = null));
  await sending;
  return !unsent.size && !troubles.size;
}

async function sendAll() {
  while (unsent.size) {
    const [field, value] = unsent.entries().next().value;
    try {
      take(field, value, await post(field, value));
      outage = "";
    } catch (error) {
      outage = error.cause ?? "The server cannot be reached.";
      sendAfter(RETRY_MS);
      return;
    } finally {
      showSaving();
    }
  }
}

async function post(field, value) {
  const body = new URLSearchParams({ ...JSON.parse(desk.dataset.constants), field, value, seen: seen[field] ?? "" });
  body.set(tokenInput.name, tokenInput.value);
  const response = await fetch(marksForm.action, { method: "POST", body, headers: { Accept: "application/json" } });
  const answer = await response.json();
  if (response.status === FORBIDDEN) {
    await renewToken();
    throw new Error("refused", { cause: "You are signed out. Sign in again in another tab." });
  }
  if (response.status >= 500) throw new Error("failed", { cause: "The server cannot store anything just now." });
  return answer;
}

// Signing in again replaces the token that the page came with.
async function renewToken() {
  const html = await (await fetch(location.href)).text();
  tokenInput.value = html.match(/name="csrfmiddlewaretoken" value="(\w+)"/)?.[1] ?? tokenInput.value;
}

function take(field, value, answer) {
  const isLatest = unsent.get(field) === value;
  if (isLatest) unsent.delete(field);
  state = answer.state ?? state;
  const stamp = state.stamps[field] ?? "";
  if (!answer.error) seen[field] = stamp;
  else if (isLatest) troubles.set(field, { value, cause: answer.error, stamp: answer.mayInsist ? stamp : null });
  draw();
}

function troubleNote([field, trouble]) {
  const giveUp = () => {
    troubles.delete(field);
    draw(field);
    showSaving();
  };
  const insist = () => {
    seen[field] = trouble.stamp;
    save(field, trouble.value);
  };
  const choices = [button("Drop my change", giveUp)];
  if (trouble.stamp !== null) choices.push(" ", button("Use mine", insist));
  return element("p", { className: "trouble" }, `${trouble.cause} `, ...choices);
}

function showSaving() {
  const hasFailed = Boolean(outage || troubles.size);
  const label = desk.querySelector("#saving");
  label.textContent = hasFailed ? "Not saved" : unsent.size ? "Saving" : "Saved";
  label.className = hasFailed ? "tag bad" : "tag";
  const notes = [...troubles].map(troubleNote);
  if (outage) notes.push(element("p", { className: "trouble" }, `${outage} Keep this page open: it goes on trying.`));
  desk.querySelector("#troubles").replaceChildren(...notes);
}

addEventListener("beforeunload", (event) => {
  if (unsent.size || troubles.size) event.preventDefault();
});
