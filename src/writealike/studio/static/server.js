// Requests to the studio, and its state as the page last heard it.

import { byId } from "./page.js";

const POLL = 1000; // milliseconds
const UNREACHABLE = "The studio does not answer. Is writealike serve still running?";

export const studio = { voice: null, voices: [], tuning: null };
const watchers = [];

async function request(path, body, signal) {
  // The studio refuses a request that was meant for another voice than it has.
  const headers = studio.voice ? { "X-Voice": studio.voice.key } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  }
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal }).catch(brokeOff);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: UNREACHABLE }));
  throw Object.assign(new Error(error), { status: response.status });
}

function brokeOff(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
}

export const ask = async (path, body, signal) => (await request(path, body, signal)).json().catch(brokeOff);

// The events of some long work. The last one is done.
export async function* follow(path, body, signal) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, event] = ["", {}];
  for (let chunk; !(chunk = await reader.read().catch(brokeOff)).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new Error(event.error);
      yield event;
    }
  }
  if (event.done !== 1) throw new Error(UNREACHABLE);
}

// Gives a new signal each time, and aborts the one before: only the latest request may change the page.
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

// Calls `react` whenever the part of the state that `pick` gives has changed.
export function watch(pick, react) {
  watchers.push({ pick, react });
}

let refreshing = Promise.resolve();

// One at a time, so that an older state cannot follow a newer.
export const refresh = () => (refreshing = refreshing.then(fetchState, fetchState));

async function fetchState() {
  try {
    Object.assign(studio, await ask("api/voices/state"));
  } catch (error) {
    byId("connection").textContent = error.message;
    return;
  }
  byId("connection").textContent = "";
  for (const watcher of watchers) {
    const now = JSON.stringify(watcher.pick(studio) ?? null);
    if (now === watcher.seen) continue;
    watcher.seen = now;
    watcher.react();
  }
}

export async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL);
}
