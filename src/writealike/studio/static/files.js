// The files that a user chooses or drops, as an upload that keeps their folders.

import { number } from "./page.js";

// The readers pass over these, and they can be far larger than the posts.
const UNREAD_FOLDERS = [".git", "node_modules"];
const MEDIA = /^(image|audio|video)\//;

export const chosen = (input) => [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);

export async function dropped({ items }) {
  // The entries must be taken before anything is awaited.
  const roots = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return (await Promise.all(roots.map((root) => (root instanceof File ? [[root.name, root]] : filesUnder(root))))).flat();
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  if (UNREAD_FOLDERS.includes(entry.name)) return [];
  const [reader, children] = [entry.createReader(), []];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) children.push(...some);
  return (await Promise.all(children.map(filesUnder))).flat();
}

// A browser shows a refusal only once it has sent everything, so the studio's limits are checked here first.
export function asUpload(files, { largest, most }) {
  const read = files.filter(([name]) => !name.split("/").some((folder) => UNREAD_FOLDERS.includes(folder)));
  const sent = read.map(([name, file]) => [name, MEDIA.test(file.type) ? new Blob() : file]);
  if (sent.length > most || sent.reduce((size, [, file]) => size + file.size, 0) > largest) {
    throw new Error(`That is over the limit of ${largest / 2 ** 30} GB or ${number(+most)} files. Give only the posts in it.`);
  }
  const form = new FormData();
  for (const [name, file] of sent) form.append("file", file, name);
  return form;
}
