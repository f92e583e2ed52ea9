// Saving. What the studio has not yet confirmed waits in the browser's storage, through a reload or a restart.

import { byId } from "./page.js";
import { ask } from "./server.js";

const PREFIX = "writealike unsaved ";
const [PAUSE, RETRY] = [300, 2000]; // milliseconds
const NEVER_TAKEN = [413, 422];

const waiting = new Map(stored());
let [timer, sending] = [undefined, Promise.resolve()];

// A later thing of the same name takes the earlier one's place.
export function keep(name, path, body) {
  const item = { path, body: structuredClone(body), order: waiting.get(PREFIX + name)?.order ?? performance.timeOrigin + performance.now() };
  waiting.set(PREFIX + name, item);
  withStorage((storage) => storage.setItem(PREFIX + name, JSON.stringify(item)));
  timer ??= setTimeout(flush, PAUSE);
}

export function flush() {
  timer = clearTimeout(timer);
  return (sending = sending.then(send));
}

async function send() {
  let problem = "";
  for (const [name, item] of [...waiting]) {
    try {
      await ask(item.path, item.body);
    } catch (error) {
      problem = error.status ? `Not saved. ${error.message}` : "Your changes will be saved when it is back.";
      if (!NEVER_TAKEN.includes(error.status)) {
        timer ??= setTimeout(flush, RETRY);
        break;
      }
    }
    if (waiting.get(name) !== item) continue;
    waiting.delete(name);
    withStorage((storage) => storage.removeItem(name));
  }
  byId("unsaved").textContent = problem;
}

function stored() {
  const entries = withStorage(Object.entries)?.filter(([name]) => name.startsWith(PREFIX)) ?? [];
  return entries.map(([name, item]) => [name, JSON.parse(item)]).sort(([, one], [, other]) => one.order - other.order);
}

// Storage may be full or forbidden. Then only the studio keeps things.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {}
}
