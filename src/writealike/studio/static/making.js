// Making a voice: what was read, what was left out, and which posts to learn from.

import { asUpload, chosen, dropped } from "./files.js";
import { byId, capitalized, counted, element, fillList, number, setStatus, showError } from "./page.js";
import { ask, latestOnly, refresh } from "./server.js";

const MOST_LISTED = 1000;
const LEFT_OUT = { unreadable: "file", file: "file", post: "post", part: "post" };
const status = byId("making-status");
const newSignal = latestOnly();
let [upload, reading] = [];

const identity = (post) => JSON.stringify([post.source, post.label, post.date]);
const take = (files) => begin(async (signal) => ask("api/voices/upload", asUpload(await files, byId("drop").dataset), signal));

byId("sample").onclick = () => begin((signal) => ask("api/voices/sample", {}, signal));
for (const button of document.querySelectorAll("[data-picks]")) {
  const input = byId(button.dataset.picks);
  button.onclick = () => input.click();
  input.onchange = () => {
    take(chosen(input));
    input.value = ""; // so that the same file can be chosen again
  };
}

// A file may be dropped anywhere, since the browser would otherwise leave the page to show it.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
document.ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  location.hash = "voice";
  take(dropped(event.dataTransfer));
};

async function begin(send) {
  const signal = newSignal();
  [upload, reading] = [];
  byId("reading-form").reset();
  await whileReading(async () => {
    const held = await send(signal);
    upload = held.upload;
    byId("new-name").value = held.name;
    await read(signal);
  });
}

byId("reading-form").onchange = () => whileReading(() => read(newSignal()));

async function whileReading(work) {
  byId("reading").hidden = byId("making-form").hidden = true;
  setStatus(status, "Reading…", "busy");
  try {
    await work();
  } catch (error) {
    showError(status, error);
  }
  byId("reading-options").hidden = !upload;
  byId("reading-options").open ||= Boolean(upload) && status.matches(".error") && status.textContent.includes(" --");
}

async function read(signal) {
  const inputs = [...byId("reading-form").elements];
  const options = inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value.trim() || null]);
  // A post that was unticked stays so when the files are read another way.
  const unticked = new Set(reading?.posts.filter((post) => post.isUnticked).map(identity));
  reading = await ask("api/voices/read", { upload, ...Object.fromEntries(options) }, signal);
  for (const post of reading.posts) post.isUnticked = unticked.has(identity(post));

  fillList(byId("reading-notes"), reading.notes);
  byId("authors").replaceChildren(...reading.authors.map((author) => new Option(author)));
  byId("left-out").replaceChildren(...(reading.left_out.length ? reading.left_out.map(leftOut) : [element("p", { className: "hint" }, "Nothing.")]));
  byId("filter").value = "";
  listPosts();
  setStatus(status, "");
  byId("reading").hidden = byId("making-form").hidden = false;
  byId("making-form").scrollIntoView({ block: "nearest" });
}

function leftOut({ kind, reason, count, named }) {
  const list = element("ul", {});
  const more = count > named.length ? [`and ${number(count - named.length)} more`] : [];
  fillList(list, [...named.map(([source, sample]) => (sample ? `${sample} (${source})` : source)), ...more]);
  const summary = `${capitalized(reason)}: ${kind === "part" ? "part of " : ""}${counted(count, LEFT_OUT[kind])}`;
  return element("details", {}, element("summary", {}, summary), list);
}

function found() {
  const wanted = byId("filter").value.toLowerCase();
  return reading.posts.filter(({ label, date, source }) => `${label} ${date ?? ""} ${source}`.toLowerCase().includes(wanted));
}

function listPosts() {
  const posts = found();
  const more = posts.length > MOST_LISTED ? [`and ${number(posts.length - MOST_LISTED)} more; find them by title, date or file`] : [];
  fillList(byId("posts"), [...posts.slice(0, MOST_LISTED).map(row), ...more]);
  countTicked();
}

function row(post) {
  const onchange = () => {
    post.isUnticked = !post.isUnticked;
    countTicked();
  };
  const facts = [post.date, counted(post.words, "word")].filter(Boolean).join(" · ");
  const box = element("input", { type: "checkbox", checked: !post.isUnticked, onchange });
  return element("label", { className: "toggle", title: post.source }, box, element("span", { dir: "auto" }, post.label), element("small", {}, facts));
}

function countTicked() {
  const ticked = reading.posts.filter((post) => !post.isUnticked);
  const words = ticked.reduce((sum, post) => sum + post.words, 0);
  byId("ticked").textContent = `${number(ticked.length)} of ${counted(reading.posts.length, "post")}, ${counted(words, "word")}`;
}

byId("filter").oninput = listPosts;
for (const button of document.querySelectorAll("[data-ticks]")) {
  button.onclick = () => {
    for (const post of found()) post.isUnticked = !button.dataset.ticks;
    listPosts();
  };
}

byId("making-form").onsubmit = async (event) => {
  event.preventDefault();
  const without = reading.posts.flatMap((post, at) => (post.isUnticked ? [at] : []));
  setStatus(status, "Learning…", "busy");
  byId("making").inert = true;
  try {
    await ask("api/voices/make", { upload, reading: reading.reading, name: byId("new-name").value, without });
    await refresh();
    byId("reading").hidden = byId("reading-options").hidden = byId("making-form").hidden = true;
    setStatus(status, "");
    location.hash = "write";
    scrollTo(0, 0);
  } catch (error) {
    showError(status, error);
  }
  byId("making").inert = false;
};
