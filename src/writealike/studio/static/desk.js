// The piece on show: editing it, undoing, and what is known about it.

import { markRuns } from "./marks.js";
import { byId, element, fillList, showError } from "./page.js";
import * as piece from "./piece.js";
import { ask, latestOnly, studio, watch } from "./server.js";
import * as sheet from "./sheet.js";

const status = byId("write-status");
const newCheckSignal = latestOnly();
let typeset = { blocks: [] };
let isWorking = false;
let onRedo;

export const setRedo = (action) => (onRedo = action);

// While an engine works, the piece can be read and copied but not changed.
export function setWorking(working) {
  isWorking = working;
  byId("pieces").inert = working;
  draw();
  if (!working) settle();
}

export function show(shown) {
  typeset = { ...shown, original: piece.current()?.original };
  draw();
}

// The piece as the studio cuts and sets it, which an edit may have outdated.
export async function freshTypeset() {
  const { markdown, original } = piece.current();
  if (typeset.markdown === markdown && typeset.original === original) return typeset;
  return { ...(await ask("api/desk/typeset", { markdown, original })), markdown };
}

export async function settle() {
  try {
    const version = piece.current();
    const fresh = version ? await freshTypeset() : { blocks: [] };
    if (version !== piece.current() || version?.markdown !== fresh.markdown || sheet.isBeingEdited()) return;
    if (version && version.title !== fresh.title) piece.amend({ title: fresh.title });
    show(fresh);
    await Promise.all([listPieces(), version && check()]);
  } catch (error) {
    if (error.status < 500) showError(status, error); // that the studio is gone is said at the top of the page
  }
}

export async function open(id) {
  await piece.load(id);
  show({ blocks: [] }); // at once, or typing in the old blocks would change the new piece
  await settle();
}

function draw() {
  newCheckSignal();
  const version = piece.current();
  const beside = byId("beside").checked;
  const canRedo = !isWorking && (version?.engine ? version.engine in studio.voice.temperatures : studio.voice.can_rewrite);
  sheet.draw(typeset.blocks, { beside, marksChanges: beside && !byId("mark").checked, onEdit: !isWorking && edit, onRedo: canRedo && onRedo });
  byId("likeness").inert = true;
  byId("source").textContent = "";
  describe();
}

function describe() {
  const version = piece.current();
  byId("takeaway").hidden = !version;
  byId("colophon").hidden = !version || isWorking;
  byId("undo").disabled = isWorking || !piece.canUndo();
  byId("put-back").hidden = isWorking || !piece.canPutBack();
  byId("beside").parentElement.hidden = !version?.original;
  fillList(byId("notes"), version?.notes ?? []);

  const isRepeatable = version?.command && studio.voices.some(({ key, edition }) => key === version.voice && edition === version.edition);
  byId("command").textContent = isRepeatable ? version.command : "";
  const outdated = version?.command ? "The voice has changed since this was written, so no command writes it again." : "";
  byId("command-hint").textContent = isRepeatable ? "This command writes it again:" : outdated;
}

function edit(markdown, isFirstChange) {
  if (isFirstChange) piece.revise({ markdown, edited: true });
  else piece.amend({ markdown });
  describe();
}

async function check() {
  const { markdown } = typeset;
  const { runs, sounds_like: soundsLike, likeness, reasons } = await ask("api/desk/check", { markdown }, newCheckSignal());
  const verdict = `${soundsLike ? "Sounds" : "Does not sound"} like “${studio.voice.name}”: a likeness of ${Math.round(100 * likeness)}%.`;
  byId("likeness").querySelector("summary").textContent = soundsLike == null ? "Too little text to say whether it sounds like the author." : verdict;
  fillList(byId("likeness").querySelector("ul"), reasons);
  byId("likeness").inert = false;
  if (byId("mark").checked && !sheet.isBeingEdited()) markRuns(sheet.proseElements(), runs, byId("source"));
}

async function listPieces() {
  const pieces = await piece.all();
  const button = ({ piece: id, title, voice, saved }) => {
    const when = new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const facts = [studio.voices.find(({ key }) => key === voice)?.name, when].filter(Boolean).join(" · ");
    const onclick = () => open(id).catch((error) => showError(status, error));
    return element("button", { ariaCurrent: id === piece.current()?.piece, onclick }, title || "Untitled", element("small", {}, facts));
  };
  fillList(byId("pieces"), pieces.map(button));
  byId("library").hidden = !pieces.length;
}

const thenSettle = (change) => () => {
  change();
  if (isWorking) draw();
  else settle();
};
byId("undo").onclick = thenSettle(piece.undo);
byId("put-back").onclick = thenSettle(piece.putBack);
byId("delete").onclick = thenSettle(() => confirm("Delete this piece, with all of its versions?") && piece.remove());
byId("mark").onchange = byId("beside").onchange = thenSettle(() => {});
// Only once the focus has landed is it known whether it has left the sheet.
byId("sheet").addEventListener("focusout", () => setTimeout(() => isWorking || sheet.isBeingEdited() || settle()));
watch(({ voices }) => voices, describe);
