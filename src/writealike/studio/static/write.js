// The Write tab's form, and the work that it asks of an engine.

import * as desk from "./desk.js";
import { keep } from "./outbox.js";
import { byId, fillEngines, setProgress, setStatus, showError } from "./page.js";
import * as piece from "./piece.js";
import { ask, follow, latestOnly, studio } from "./server.js";
import { showWorkOn } from "./sheet.js";
import "./takeaway.js";

const UNTUNED = {
  title: "Until it is tuned, this voice has the author’s words but makes no sense.",
  notes: "Writing from notes takes a voice that is tuned for it.",
  draft: "Rewriting takes a voice that is tuned for it. You can still edit a draft here, and see whether it sounds like the author.",
};
const form = byId("write-form");
const fields = form.elements;
const status = byId("write-status");
const newSignal = latestOnly();
let [isWorking, isTouched, shownVoice] = [false, false, undefined];

export async function open() {
  const [earlier, { key }] = [shownVoice, studio.voice];
  shownVoice = key;
  fillEngines(byId("write-engine"), studio.voice);
  arrange();
  if (isWorking) return;
  try {
    if (!earlier) await restoreForm();
    else if (earlier !== key) setStatus(status, "");
    const latest = (await piece.all()).find(({ voice }) => voice === key)?.piece;
    if (isWorking) return;
    await (earlier === key ? desk.settle() : desk.open(latest));
  } catch (error) {
    showError(status, error);
  }
}

async function restoreForm() {
  const saved = await ask("api/kept/form");
  for (const [name, value] of Object.entries(isTouched ? {} : saved)) fields[name].value = value;
  arrange();
}

form.oninput = () => {
  isTouched = true;
  keep("form", "api/kept/form", Object.fromEntries(new FormData(form)));
  arrange();
};

function arrange() {
  const start = fields.start.value;
  const isAble = start === "title" || studio.voice.can_rewrite;
  const hadFocus = [byId("go"), byId("stop")].includes(document.activeElement);
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(start);
  byId("go").textContent = start === "draft" ? "Rewrite" : "Write";
  byId("go").disabled = isWorking || !isAble;
  byId("open-draft").disabled = isWorking;
  byId("stop").disabled = !isWorking;
  byId("untuned").hidden = start === "title" ? studio.voice.tuned.includes("transformer") : isAble;
  byId("untuned").firstChild.textContent = UNTUNED[start];
  if (hadFocus) byId(isWorking ? "stop" : "go").focus({ preventScroll: true });
}

form.onsubmit = (event) => {
  event.preventDefault();
  const start = fields.start.value;
  if (start !== "title" && !isFilled(fields[start])) return;
  if (start === "draft") work("Rewriting…", rewrite);
  else work("Writing…", write);
};
byId("open-draft").onclick = () => isFilled(fields.draft) && work("Opening…", openDraft);
byId("stop").onclick = () => {
  newSignal();
  setStatus(status, "Stopped.");
};
desk.setRedo((offset) => work("Redoing a paragraph…", (signal) => redo(offset, signal)));

function isFilled(field) {
  if (!field.value.trim()) setStatus(status, `Give it your ${field.name} first.`, "error");
  return Boolean(field.value.trim());
}

// `task` gives the words for when it is done. Whatever it has put on the desk by then stays there, however it ends.
async function work(busy, task) {
  isWorking = true;
  arrange();
  desk.setWorking(true);
  setStatus(status, busy, "busy");
  try {
    setStatus(status, await task(newSignal()));
  } catch (error) {
    showError(status, error);
  }
  isWorking = false;
  byId("write-progress").hidden = true;
  arrange();
  desk.setWorking(false);
}

function showProgress(done) {
  byId("write-progress").hidden = false;
  setProgress(byId("write-progress"), done);
}

function writeOptions() {
  const shape = { title: fields.title.value.trim() || undefined, words: fields.words.valueAsNumber || undefined };
  if (fields.start.value === "notes") return { ...shape, notes: fields.notes.value };
  // The middle of the dial is the engine's own temperature; the ends are about 0.6 and 1.7 times it.
  const [engine, dial] = [byId("write-engine").value, fields.creativity.valueAsNumber];
  return { ...shape, engine, temperature: dial ? Number((studio.voice.temperatures[engine] * 1.14 ** dial).toFixed(2)) : undefined };
}

async function write(signal) {
  let save = piece.begin;
  showProgress(null);
  for await (const event of follow("api/desk/write", writeOptions(), signal)) {
    showProgress(event.done);
    if (!event.blocks.length) continue;
    save(event);
    save = piece.amend;
    desk.show(event);
  }
  return `Machine-written by ${piece.current().engine}. Click any part of it to edit it.`;
}

async function openDraft(signal) {
  const typeset = await ask("api/desk/typeset", { markdown: fields.draft.value }, signal);
  piece.begin(typeset);
  desk.show(typeset);
  return "Click any part of it to edit it.";
}

async function rewrite(signal) {
  await openDraft(signal);
  const draft = piece.current().markdown;
  let save = piece.revise;
  showProgress(null);
  for await (const event of follow("api/desk/rewrite", { draft }, signal)) {
    save({ ...event, original: draft });
    save = piece.amend;
    showProgress(event.done);
    desk.show(event);
  }
  return "Rewritten. Read it against the original, since a change of meaning can slip through.";
}

async function redo(offset, signal) {
  const typeset = await desk.freshTypeset();
  let end = 0;
  const block = typeset.blocks.findIndex(({ source, gap }) => (end += source.length + gap.length) > offset);
  desk.show(typeset);
  showWorkOn(block);

  const { markdown, engine, notes = [] } = piece.current();
  const { source, gap, paragraph } = typeset.blocks[block];
  const original = piece.current().original ?? (engine ? null : markdown);
  const redone = await ask("api/desk/redo", { markdown, original, block, engine, from_original: !piece.wasTyped(source + gap) }, signal);
  const others = notes.filter((note) => !note.toLowerCase().includes(`paragraph ${paragraph} `));
  piece.revise({ markdown: redone.markdown, original, notes: [...others, ...redone.notes] });
  return "Redone. Undo brings the old one back.";
}
