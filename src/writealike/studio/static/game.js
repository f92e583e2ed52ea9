// The Real or imitation tab.

import { flush, keep } from "./outbox.js";
import { byId, element, fillEngines, fillList, setStatus, showError } from "./page.js";
import { ask, latestOnly, studio } from "./server.js";

const status = byId("game-status");
const newSignal = latestOnly();

export function open() {
  fillEngines(byId("game-engine"), studio.voice);
  showScores();
  deal();
}

byId("deal").onclick = byId("game-engine").onchange = deal;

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
  const [id, right] = [crypto.randomUUID(), picked === round.real];
  setStatus(status, right ? "Right: that is the author." : `Fooled: that was ${round.engine}.`);
  keep(id, "api/kept/round", { id, voice: studio.voice.key, engine: round.engine, is_right: right });
  showScores();
  byId("deal").focus();
}

async function showScores() {
  try {
    await flush();
    const scores = await ask("api/kept/scores");
    fillList(byId("score"), scores.map(({ engine, right, rounds }) => `Against ${engine}: ${right} of ${rounds} right`));
  } catch (error) {
    showError(status, error);
  }
}
