// The Real or imitation tab.

import { ask, byId, element, latestOnly, setStatus, showError } from "./page.js";

const status = byId("game-status");
const newSignal = latestOnly();
const scores = new Map();

export function open() {
  byId("deal").onclick = byId("game-engine").onchange = deal;
  deal();
}

async function deal() {
  byId("passages").replaceChildren();
  setStatus(status, "Writing an imitation…", "busy");
  try {
    const round = await ask("api/round", { engine: byId("game-engine").value }, newSignal());
    const cards = round.passages.map((text, at) => element("button", { dir: "auto", onclick: () => judge(round, cards, at) }, element("span", {}, text)));
    byId("passages").replaceChildren(...cards);
    setStatus(status, "Pick the real one.");
    if (document.activeElement === byId("deal")) cards[0].focus();
  } catch (error) {
    showError(status, error);
  }
}

function judge(round, cards, picked) {
  cards.forEach((card, at) => {
    const real = at === round.real;
    card.disabled = true;
    card.classList.toggle("real", real);
    card.append(element("small", {}, real ? `The author${round.source ? `, in “${round.source}”` : ""}` : `Machine-written by ${round.engine}`));
  });
  const right = picked === round.real;
  setStatus(status, right ? "Right: that is the author." : `Fooled: that was ${round.engine}.`);

  const score = scores.get(round.engine) ?? { right: 0, rounds: 0 };
  scores.set(round.engine, { right: score.right + right, rounds: score.rounds + 1 });
  const lines = [...scores].map(([engine, { right, rounds }]) => `Against ${engine}: ${right} of ${rounds} right`);
  byId("score").replaceChildren(...lines.map((line) => element("li", {}, line)));
  byId("deal").focus();
}
