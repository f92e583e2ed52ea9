// The piece on the desk, as a list of versions. Undoing only marks one, so none is ever lost.

import { flush, keep } from "./outbox.js";
import { ask, studio } from "./server.js";

const FIELDS = ["markdown", "original", "title", "notes", "engine", "command", "edition", "edited", "undone"];
let versions = [];

const place = () => versions.findLastIndex((version) => !version.undone);
export const current = () => versions[place()];
export const canUndo = () => versions.slice(0, Math.max(0, place())).some((version) => !version.undone);
export const canPutBack = () => place() < versions.length - 1;
export const undo = () => amend({ undone: true });
export const putBack = () => amend({ undone: false }, versions[place() + 1]);
export const wasTyped = (source) => Boolean(versions.find((version) => version.markdown.includes(source))?.edited);

export function begin(fields) {
  versions = [{ id: crypto.randomUUID(), piece: crypto.randomUUID(), voice: studio.voice.key }];
  amend(fields);
}

export function revise(fields) {
  versions.push({ ...current(), id: crypto.randomUUID(), command: null, edited: false });
  amend(fields);
}

export function amend(fields, version = current()) {
  for (const name of FIELDS) if (name in fields) version[name] = fields[name];
  keep(version.id, "api/kept/version", version);
}

export function remove() {
  const { piece } = current();
  keep(piece, "api/kept/deletion", { piece });
  versions = [];
}

export async function load(piece) {
  await flush();
  versions = piece ? await ask(`api/kept/pieces/${piece}`) : [];
}

export async function all() {
  await flush();
  return ask("api/kept/pieces");
}
