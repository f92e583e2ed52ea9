// Marks the runs of a piece that the archive has too.

import { counted, element } from "./page.js";

// Runs come longest first, and where two overlap the longer keeps the words.
export function markRuns(blocks, runs, caption) {
  const pieces = blocks.flatMap((block) => block.textContent.match(/\S+/g) ?? []);
  const runAt = []; // for each character that is not white space
  for (const run of runs) {
    // In Chinese, Japanese and Thai a run may start inside a piece.
    const parts = run.text.split(/\s+/);
    const inside = pieces[run.first]?.[parts.length > 1 ? "lastIndexOf" : "indexOf"](parts[0]) ?? 0;
    const start = pieces.slice(0, run.first).join("").length + Math.max(0, inside);
    for (let at = parts.join("").length; at--; ) runAt[start + at] ??= run;
  }
  caption.textContent = runs.length
    ? `${counted(runs.length, "run")} of five words or more; the longest has ${runs[0].words}. Point at one to see its source.`
    : "It shares no run of five words with the archive.";

  // Runs take the two colours by turns, and one that goes on in the next block keeps its own.
  const inOrder = [...new Set(runAt.filter(Boolean))];
  let character = 0;
  for (const block of blocks) {
    const stretches = [];
    for (const [, gap, letter] of block.textContent.matchAll(/(\s*)(\S)/g)) {
      const run = runAt[character++];
      if (stretches.length && stretches.at(-1).run === run) stretches.at(-1).text += gap + letter;
      else stretches.push({ run, gap, text: letter });
    }
    block.replaceChildren(...stretches.flatMap(({ run, gap, text }) => [gap, run ? mark(run, text, inOrder.indexOf(run), caption) : text]));
  }
}

function mark(run, text, number, caption) {
  const title = `${run.words} words from ${run.title ? `“${run.title}” (${run.source})` : run.source}`;
  return element("mark", { title, className: number % 2 ? "other" : "", onpointerenter: () => (caption.textContent = title) }, text);
}
