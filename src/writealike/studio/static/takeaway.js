// Copying and downloading the piece on the desk.

import { freshTypeset } from "./desk.js";
import { byId, element, setStatus, showError } from "./page.js";
import { current } from "./piece.js";

const FILES = { markdown: ["md", "text/markdown"], page: ["html", "text/html"] };
const SHOWN_AS_COPIED = 1500; // milliseconds
const status = byId("write-status");

byId("takeaway").onclick = async ({ target }) => {
  const form = target.dataset.copy ?? target.dataset.download;
  if (!form) return;
  try {
    // The Markdown needs nothing of the studio, which may have stopped.
    const text = form === "markdown" ? current().markdown : (await freshTypeset()).page;
    if (target.dataset.copy) await copy(text, target);
    else download(text, ...FILES[form]);
    if (form === "page" && /\]\(|\]\[|`/.test(current().markdown)) setStatus(status, "The HTML has the text alone. Links and code are in the Markdown.");
  } catch (error) {
    showError(status, error);
  }
};

async function copy(text, button) {
  await navigator.clipboard.writeText(text).catch(() => Promise.reject(new Error("The browser would not copy. Download it instead.")));
  setStatus(status, "Copied.");
  button.classList.add("done");
  setTimeout(() => button.classList.remove("done"), SHOWN_AS_COPIED);
}

function download(text, suffix, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${current().title || "article"}.${suffix}` }).click();
  URL.revokeObjectURL(href);
}
