// The Look inside tab.

import { ask, byId, element, latestOnly, setStatus, showError } from "./page.js";

const PAUSE_FOR_NEURAL = 200; // milliseconds, so that typing does not queue up work for a slow engine
const input = byId("context");
const newSignal = latestOnly();
const newEvidenceSignal = latestOnly();

export function open() {
  input.oninput = () => predict();
  predict();
}

// Every engine is given the sentence in progress: what follows the last one that ended.
let sentenceStart = 0;

function context() {
  sentenceStart = Math.min(sentenceStart, input.value.length);
  return { words: input.value.slice(sentenceStart).trim(), at_start: true };
}

function predict(focused) {
  const signal = newSignal();
  newEvidenceSignal();
  byId("evidence").replaceChildren();
  for (const column of document.querySelectorAll(".engine")) showBars(column, signal, column === focused);
}

async function showBars(column, signal, takesFocus) {
  const status = column.querySelector(".status");
  const counts = "counts" in column.dataset;
  column.setAttribute("aria-busy", true);
  try {
    if (!counts) {
      setStatus(status, "Thinking…", "busy");
      await new Promise((resolve) => setTimeout(resolve, PAUSE_FOR_NEURAL));
    }
    const found = await ask("api/next", { ...context(), engine: column.dataset.engine, top: 10 }, signal);
    const rows = found.next.map(([word, chance]) => row(column, word, chance, found.next[0][1], counts));
    column.querySelector("ol").replaceChildren(...rows);
    const plural = found.context === 1 ? "word" : `${found.context} words`;
    const without = context().words ? "Never saw that word, so it uses none" : "How sentences open";
    setStatus(status, found.context ? `Using the last ${plural}` : without);
    if (takesFocus) rows[0].firstChild.focus();
  } catch (error) {
    showError(status, error);
  }
  if (!signal.aborted) column.setAttribute("aria-busy", false);
}

function row(column, word, chance, likeliest, counts) {
  const shown = word || "(end of sentence)";
  const percent = `${(100 * chance).toFixed(chance < 0.1 ? 1 : 0)}%`;
  const bar = element("button", { className: "word", onclick: () => goOn(column, word) }, element("span", {}, shown), element("span", {}, percent));
  bar.style.setProperty("--share", `${(100 * chance) / likeliest}%`);
  const why = element("button", { className: "why", ariaLabel: `Passages behind ${shown}`, onclick: () => showEvidence(column, word) }, "why?");
  return element("li", {}, bar, counts ? why : "");
}

function goOn(column, word) {
  const text = input.value.trimEnd();
  const touches = /^[.,;:!?…)\]”]+["']?$/u.test(word) || /(^|[(\[“‘]|(^|\s)["'])$/u.test(text);
  input.value = word ? text + (touches ? "" : " ") + word : `${text} `;
  if (!word) sentenceStart = input.value.length;
  predict(column);
}

async function showEvidence(column, word) {
  const place = byId("evidence");
  try {
    const found = await ask("api/evidence", { ...context(), engine: column.dataset.engine, word }, newEvidenceSignal());
    const times = found.count === 1 ? "once" : `${found.count.toLocaleString("en")} times`;
    const passages = found.sightings.map(({ before, match, after, source, title }) =>
      element("p", { dir: "auto" }, before, element("mark", {}, match), after, element("small", {}, title ?? source)),
    );
    place.replaceChildren(element("h3", {}, `The archive has this ${times}`), ...passages);
    place.scrollIntoView({ block: "nearest" });
  } catch (error) {
    showError(column.querySelector(".status"), error);
  }
}
