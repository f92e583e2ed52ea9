// The Look inside tab. The bars follow from what the box holds, and from nothing else.

import { byId, counted, element, fillList, setStatus, showError } from "./page.js";
import { ask, studio } from "./server.js";
import { clearWhy, percent, shown, showWhy } from "./why.js";

const LONGEST_CONTEXT = 1000; // characters
const box = byId("context");
let columns = [];

export function open() {
  columns = Object.keys(studio.voice.temperatures).map((engine) => new Column(engine));
  byId("engines").replaceChildren(...columns.map((column) => column.element));
  predict();
}

box.oninput = () => predict();

// A line break ends a sentence that has no full stop.
const context = () => ({ words: box.value.split("\n").at(-1).slice(-LONGEST_CONTEXT), last_sentence: true });

function predict(focused) {
  box.style.height = 0;
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  if (focused) box.scrollTop = box.scrollHeight;
  clearWhy();
  for (const column of columns) column.update(column === focused);
}

class Column {
  constructor(engine) {
    this.engine = engine;
    this.counts = !studio.voice.tuned.includes(engine);
    this.status = element("p", { className: "status" });
    this.bars = element("ol", {});
    this.element = element("div", { className: "engine" }, element("h3", {}, engine), this.status, this.bars);
    this.element.dataset.engine = engine;
  }

  // One request at a time, so that typing queues up no work for a slow engine. Old bars cannot be picked meanwhile.
  async update(takesFocus) {
    this.wanted = { ...context(), engine: this.engine };
    this.takesFocus = takesFocus;
    if (this.bars.inert) return;
    this.bars.inert = true;
    if (!this.counts) setStatus(this.status, "Thinking…", "busy");
    let [asked, prediction] = [];
    while (asked !== this.wanted) {
      asked = this.wanted;
      prediction = await ask("api/next", { ...asked, top: 10, explain: this.counts }).catch((error) => error);
    }
    const hasFailed = prediction instanceof Error;
    fillList(this.bars, hasFailed ? [] : prediction.next.map(([word, chance]) => this.row(asked, prediction, word, chance)));
    this.bars.inert = false;
    if (hasFailed) return showError(this.status, prediction);
    setStatus(this.status, basis(prediction));
    if (this.takesFocus) this.bars.querySelector("button")?.focus({ preventScroll: true });
  }

  row(asked, prediction, word, chance) {
    const onclick = () => asked === this.wanted && this.pick(word, prediction.attached.includes(word));
    const bar = element("button", { className: "word", onclick }, element("span", {}, shown(word)), element("span", {}, percent(chance)));
    bar.style.setProperty("--share", `${(100 * chance) / prediction.next[0][1]}%`);
    const explain = () => showWhy(asked, word, chance, prediction.contexts).catch((error) => showError(this.status, error));
    const why = element("button", { className: "why", ariaLabel: `Why ${shown(word)}?`, onclick: explain }, "why?");
    return element("div", {}, bar, this.counts ? why : "");
  }

  pick(word, isAttached) {
    const text = box.value.replace(/ +$/, "");
    box.value = word ? text + (isAttached || /(^|\n)$/.test(text) ? "" : " ") + word : `${text}\n`;
    predict(this);
  }
}

function basis({ contexts, context }) {
  if (!contexts.length) return context ? `Reading ${counted(context, "word")}` : "How sentences open";
  const at = contexts.findIndex(({ seen }) => seen);
  const { words, at_start: atStart, name, seen } = contexts[at];
  if (words) return `After ${name}, seen ${counted(seen, "time")}`;
  return atStart ? "How sentences open" : `Never saw “${contexts[at - 1].words}”, so it goes by how common words are`;
}
