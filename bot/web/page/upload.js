const [form, fields, picker, bar, status, results] = ["form", "fieldset", "input", "progress", "#status", "ul"].map(
  (selector) => document.querySelector(selector),
);
const secret = location.hash.slice(1);
const CUT_OFF = "The connection was lost. In Discord, /import list shows whether your files arrived.";

function showProgress(words, done, total) {
  status.textContent = words;
  status.className = "";
  bar.hidden = false;
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

function showEnd(words, { failed = true, lines = [] } = {}) {
  status.textContent = words;
  status.className = failed ? "failed" : "";
  bar.hidden = true;
  fields.disabled = false;
  results.replaceChildren(...lines.map((line) => Object.assign(document.createElement("li"), { textContent: line })));
}

// Returns whether that was the last of the news.
function showNews({ waiting, progress, error, lines, imported }) {
  if (waiting) {
    showProgress("Uploaded, and waiting for its turn. The import goes on if you close this page.");
  } else if (progress) {
    const { name, done, total } = progress;
    const stage = total ? `${done.toLocaleString()} of ${total.toLocaleString()} rows` : "reading";
    showProgress(`${name}: ${stage}`, done, total);
  } else if (imported) {
    form.hidden = true;
    showEnd("Imported. Back in Discord, try /recommend or /top.", { failed: false, lines });
  } else {
    showEnd(error ?? "Nothing was imported. You can try another file.", { lines });
  }
  return !waiting && !progress;
}

// Not fetch, which cannot tell how much has been sent.
function send(files) {
  const request = new XMLHttpRequest();
  let linesShown = 0;
  let finished = false;
  const readNews = () => {
    if (!request.getResponseHeader("Content-Type")?.includes("ndjson")) return;
    const whole = request.responseText.split("\n").slice(0, -1);
    for (const line of whole.slice(linesShown)) finished = showNews(JSON.parse(line));
    linesShown = whole.length;
  };
  request.upload.onprogress = ({ loaded, total }) => {
    if (!linesShown) showProgress(`Uploading: ${Math.floor((100 * loaded) / total)}%`, loaded, total);
  };
  request.onprogress = readNews;
  request.onloadend = () => {
    readNews();
    if (finished) return;
    showEnd(request.status === 413 ? "The web server in front of the bot refuses files this large." : CUT_OFF);
  };

  const body = new FormData();
  for (const file of files) body.append("file", file);
  fields.disabled = true;
  results.replaceChildren();
  request.open("POST", "files");
  request.setRequestHeader("X-Upload-Link", secret);
  request.send(body);
}

async function start() {
  const link = await (await fetch("files", { headers: { "X-Upload-Link": secret } })).json();
  if (link.error) return showEnd(link.error);
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    const files = [...picker.files];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (files.length > link.most_files || bytes > link.most_bytes) showEnd(link.too_large);
    else send(files);
  };
}

onhashchange = () => location.reload(); // a new link, pasted into the same tab
start().catch(() => showEnd("The bot cannot be reached. Reload this page to try again."));
