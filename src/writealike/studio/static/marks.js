// Marks the runs of an article that the archive has too.

import { element } from "./page.js";

// Runs come longest first, and where two overlap the longer keeps the words.
export function markRuns(sheet, runs, caption) {
  const nodes = textNodes(sheet);
  const pieces = nodes.flatMap((node) => node.data.match(/\S+/g));
  const runAt = []; // for each character that is not white space
  for (const run of runs) {
    // In Chinese, Japanese and Thai a run may start inside a piece.
    const parts = run.text.split(" ");
    const inside = pieces[run.first]?.[parts.length > 1 ? "lastIndexOf" : "indexOf"](parts[0]) ?? 0;
    const start = pieces.slice(0, run.first).join("").length + Math.max(0, inside);
    for (let at = parts.join("").length; at--; ) runAt[start + at] ??= run;
  }
  caption.textContent = runs.length
    ? `${runs.length} runs of five words or more; the longest has ${runs[0].words}. Point at one to see its source.`
    : "It shares no run of five words with the archive.";

  let character = 0;
  let marks = 0;
  for (const node of nodes) {
    const stretches = [];
    for (const [, gap, letter] of node.data.matchAll(/(\s*)(\S)/g)) {
      const run = runAt[character++];
      if (stretches.length && stretches.at(-1).run === run) stretches.at(-1).text += gap + letter;
      else stretches.push({ run, gap, text: letter });
    }
    node.replaceWith(...stretches.flatMap(({ run, gap, text }) => [gap, run ? mark(run, text, marks++, caption) : text]));
  }
}

function mark(run, text, number, caption) {
  const title = `${run.words} words from ${run.title ? `“${run.title}” (${run.source})` : run.source}`;
  const explain = () => (caption.textContent = title);
  return element("mark", { title, tabIndex: 0, className: number % 2 ? "other" : "", onfocus: explain, onpointerenter: explain }, text);
}

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (walker.currentNode.data.trim()) nodes.push(walker.currentNode);
  return nodes;
}
