// The tabs. A module's `open` runs when its tab is first shown with a voice, and again once the voice has changed.

import * as compare from "./compare.js";
import * as game from "./game.js";
import * as inside from "./inside.js";
import "./making.js";
import { flush } from "./outbox.js";
import { byId } from "./page.js";
import { poll, studio, watch } from "./server.js";
import "./tuning.js";
import "./voices.js";
import * as write from "./write.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
let unopened = {};

function show() {
  const wanted = !studio.voice ? "voice" : location.hash.slice(1) || (studio.was_given ? "write" : "voice");
  const current = tabs.find((tab) => tab.dataset.name === wanted) ?? tabs[0];
  history.replaceState(null, "", `#${current.dataset.name}`);
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === current);
    tab.tabIndex = tab === current ? 0 : -1;
    tab.disabled = !studio.voice && tab !== current;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== current;
  }
  unopened[current.dataset.name]?.open();
  delete unopened[current.dataset.name];
}

tabs.forEach((tab, at) => {
  tab.onclick = () => (location.hash = tab.dataset.name);
  tab.onkeydown = (event) => {
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    tabs.at(next % tabs.length).focus();
    tabs.at(next % tabs.length).click();
  };
});

watch(
  ({ voice }) => voice,
  () => {
    byId("voice-name").textContent = studio.voice?.name;
    document.title = studio.voice ? `${studio.voice.name} · writealike` : "writealike";
    unopened = { write, inside, game, compare };
    show();
    addEventListener("hashchange", show);
  },
);
flush().then(poll);
