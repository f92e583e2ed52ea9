// Why a count engine gave a word its probability: each context that it tried, and the archive's passages.

import { byId, counted, element, number } from "./page.js";
import { ask, latestOnly } from "./server.js";

const HEADINGS = ["After", "It came", "Adds to its bar", "Backs off with weight"];
const SMOOTHING =
  "Each context keeps back some weight for words that it has not seen, and passes that to the next shorter one. " +
  "The shorter ones go by how many different words came before, so what they add is not just count over total.";
const place = byId("evidence");
const newSignal = latestOnly();

export const shown = (word) => word || "(end of sentence)";
export const percent = (chance) => (chance && chance < 0.0005 ? "<0.1%" : `${(100 * chance).toFixed(chance < 0.1 ? 1 : 0)}%`);
const entry = (table, word) => (Object.hasOwn(table, word) ? table[word] : 0);

export function clearWhy() {
  newSignal();
  place.replaceChildren();
}

export async function showWhy(asked, word, chance, contexts) {
  const { sightings } = await ask("api/evidence", { ...asked, word }, newSignal());
  const passages = sightings.map(({ before, match, after, source, title }) =>
    element("p", { dir: "auto", className: "passage" }, before, element("mark", {}, match), after, element("small", {}, title ?? source)),
  );
  const cells = (tag, texts) => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const rows = contexts.map(({ name, seen, counts, shares, backoff }) => {
    const came = seen ? `${number(entry(counts, word))} of ${counted(seen, "time")}` : "never seen";
    return cells("td", [name, came, percent(entry(shares, word)), percent(backoff)]);
  });
  const smooths = contexts.some(({ seen, backoff }) => seen && backoff);
  place.replaceChildren(
    element("h3", {}, summary(asked.engine, word, chance, contexts)),
    element("table", {}, cells("th", HEADINGS), ...rows),
    smooths ? element("p", { className: "hint" }, SMOOTHING) : "",
    ...passages,
  );
  place.scrollIntoView({ block: "nearest" });
}

function summary(engine, word, chance, contexts) {
  const at = contexts.findIndex(({ counts }) => entry(counts, word));
  const { name, words, at_start: atStart, counts, seen } = contexts[at];
  const [opening, count] = [`${engine} gives ${word ? `“${word}”` : "the sentence’s end"} ${percent(chance)}`, number(counts[word])];
  if (words || atStart) return `${opening}. It came ${count} of ${counted(seen, "time")} after ${name}.`;
  return `${opening} by backing off. It never came after ${contexts[at - 1].name}, but is ${count} of all ${number(seen)} words and marks.`;
}
