// Marks the runs of an article that the archive has too.

import { element } from "./page.js";

// Runs come longest first, and where two overlap the longer keeps the words.
export function markRuns(sheet, runs, caption) {
  const runAt = [];
  for (const run of runs) run.text.split(" ").forEach((_, at) => (runAt[run.first + at] ??= run));
  caption.textContent = runs.length
    ? `${runs.length} runs of five words or more; the longest has ${runs[0].words}. Point at one to see its source.`
    : "It shares no run of five words with the archive.";

  let piece = 0;
  let marks = 0;
  for (const node of textNodes(sheet)) {
    const stretches = [];
    for (const [, gap, word] of node.data.matchAll(/(\s*)(\S+)/g)) {
      const run = runAt[piece++];
      if (stretches.length && stretches.at(-1).run === run) stretches.at(-1).text += gap + word;
      else stretches.push({ run, gap, text: word });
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
