const PARTS = ["form", "#about", "input", "section", "#status", "progress", "ul", "#next"];
const [form, about, picker, outcome, status, bar, list, next] = PARTS.map((part) => document.querySelector(part));
const headers = { "X-Upload-Link": location.hash.slice(1) };
const ASK_EVERY_MS = 700;
const MAY_LEAVE = "The import goes on if you close this page.";
const WAITING = { upload: "Receiving the upload", turn: "Uploaded, and waiting for its turn" };
const UNREACHABLE = "The bot cannot be reached. Reload this page to try again.";
const RESTARTED = "The bot restarted before it had finished. Send your files again: nothing counts twice.";
const CUT_OFF = "The connection was lost before your files arrived. Send them again.";
const PROXY_LIMIT = "The web server in front of the bot refuses files this large. Tell whoever runs it.";

let state; // the bot's last word on this link

const pause = () => new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
const isRunning = ({ waiting, progress }) => Boolean(waiting || progress);
const item = (className) => (textContent) => Object.assign(document.createElement("li"), { className, textContent });

// Null if the bot did not answer, as when a phone has just woken or a proxy sends its own error page.
async function ask() {
  try {
    const reply = await fetch("files", { headers });
    return reply.ok || reply.status === 403 ? (state = await reply.json()) : null;
  } catch {
    return null;
  }
}

function showProgress(words, { done, total, hint = "" } = {}) {
  if (status.textContent !== words) status.textContent = words; // a screen reader repeats whatever is written
  status.className = "";
  list.replaceChildren();
  next.textContent = hint;
  form.hidden = true;
  bar.hidden = false;
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

function showRunning({ waiting, progress }) {
  if (waiting) return showProgress(WAITING[waiting], { hint: waiting === "turn" ? MAY_LEAVE : "" });
  const { name, done, total } = progress;
  const stage = total ? `${done.toLocaleString()} of ${total.toLocaleString()} rows` : "reading";
  showProgress(`${name}: ${stage}`, { done, total, hint: MAY_LEAVE });
}

function showEnd({ error, headline, refusals = [], lines = [], next: step }) {
  status.textContent = error ?? headline ?? "";
  status.className = error || refusals.length ? "failed" : "";
  list.replaceChildren(...refusals.map(item("failed")), ...lines.map(item("")));
  next.textContent = step ?? "";
  bar.hidden = true;
  form.hidden = !state?.open;
  about.hidden = Boolean(headline);
  if (headline) form.reset();
  if (status.textContent) {
    outcome.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

// Shows the import that is under way until it has ended.
async function follow() {
  while (isRunning(state)) {
    showRunning(state);
    await pause();
    if (!(await ask())) {
      showProgress("The bot cannot be reached. Still trying.");
      while (!(await ask())) await pause();
    }
    if (state.attempt === 0) state.error = RESTARTED;
  }
}

async function send(files) {
  const attempt = state.attempt;
  const body = new FormData();
  for (const file of files) body.append("file", file);

  const request = new XMLHttpRequest(); // not fetch, which cannot tell how much has been sent
  let sent = false;
  let ended = false;
  const end = new Promise((resolve) => (request.onloadend = resolve)).then(() => (ended = true));
  request.upload.onprogress = ({ loaded: done, total }) => {
    showProgress(`Uploading: ${Math.floor((100 * done) / total)}%`, { done, total, hint: "Keep this page open." });
  };
  request.upload.onload = () => (sent = true);
  request.responseType = "json";
  request.open("POST", "files");
  request.setRequestHeader("X-Upload-Link", headers["X-Upload-Link"]);
  showProgress("Uploading");
  outcome.focus();
  request.send(body);

  while (!(await Promise.race([end, pause()]))) {
    if (sent && (await ask()) && !ended && isRunning(state)) showRunning(state);
  }
  // A proxy may have stopped waiting for the reply, so the bot is asked what became of the upload.
  const reached = await ask();
  if (request.response?.error || request.response?.headline) return showEnd(request.response);
  if (!reached && !isRunning(state)) return showEnd({ error: UNREACHABLE });
  await follow();
  const lost = { error: request.status === 413 ? PROXY_LIMIT : CUT_OFF };
  showEnd(state.attempt <= attempt && state.error !== RESTARTED ? lost : state);
}

form.onsubmit = (event) => {
  event.preventDefault();
  const files = [...picker.files];
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > state.most_files || bytes > state.most_bytes) showEnd({ error: state.too_large });
  else send(files);
};
onhashchange = () => location.reload(); // a new link, pasted into the same tab

if (await ask()) {
  await follow();
  showEnd(state);
} else {
  showEnd({ error: UNREACHABLE });
}
