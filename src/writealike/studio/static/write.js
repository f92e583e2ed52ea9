// The Write tab.

import { markRuns } from "./marks.js";
import { byId, element, latestOnly, request, setStatus, showError } from "./page.js";

const FILES = { markdown: ["md", "text/markdown"], page: ["html", "text/html"] };
const status = byId("write-status");
const newSignal = latestOnly();
let written;

export function open() {
  byId("write-form").onsubmit = (event) => {
    event.preventDefault();
    write();
  };
  byId("stop").onclick = () => {
    newSignal();
    setStatus(status, "Stopped.");
  };
  byId("mark").onchange = typeset;
  byId("takeaway").onclick = ({ target: { dataset } }) => {
    if (dataset.copy) copy(dataset.copy);
    if (dataset.download) download(dataset.download);
  };
}

function options() {
  const engine = byId("write-engine").selectedOptions[0];
  // The middle of the dial is the engine's own temperature; the ends are about 0.6 and 1.7 times it.
  const dial = byId("creativity").valueAsNumber;
  return {
    engine: engine.value,
    title: byId("title").value.trim() || undefined,
    words: byId("words").valueAsNumber || undefined,
    temperature: dial ? Number((engine.dataset.temperature * 1.14 ** dial).toFixed(2)) : undefined,
    stream: true,
  };
}

async function write() {
  setWriting(true);
  byId("takeaway").hidden = true;
  byId("source").textContent = "";
  setStatus(status, "Writing…", "busy");
  try {
    for await (const event of jsonLines(await request("api/write", options(), newSignal()))) {
      if (event.error) throw new Error(event.error);
      written = event;
      typeset();
    }
    if (!written.article) throw new TypeError("the stream broke off");
    byId("command").textContent = written.command;
    byId("takeaway").hidden = false;
    setStatus(status, `Machine-written by ${written.engine}.`);
  } catch (error) {
    showError(status, error);
  }
  setWriting(false);
}

function setWriting(writing) {
  const [off, on] = writing ? [byId("go"), byId("stop")] : [byId("stop"), byId("go")];
  const hadFocus = document.activeElement === off;
  on.disabled = false;
  off.disabled = true;
  if (hadFocus) on.focus({ preventScroll: true });
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function typeset() {
  // The server typesets with the HTML output's own template, which escapes all text.
  byId("sheet").innerHTML = written.html;
  byId("source").textContent = "";
  if (written.runs && byId("mark").checked) markRuns(byId("sheet"), written.runs, byId("source"));
}

async function copy(form) {
  try {
    await navigator.clipboard.writeText(written[form]);
    setStatus(status, "Copied.");
  } catch {
    setStatus(status, "The browser would not copy. Download it instead.", "error");
  }
}

function download(form) {
  const [suffix, type] = FILES[form];
  const href = URL.createObjectURL(new Blob([written[form]], { type }));
  element("a", { href, download: `${written.article.title ?? "article"}.${suffix}` }).click();
  URL.revokeObjectURL(href);
}
