// The tabs. Each module's `open` runs when its tab is first shown.

import * as compare from "./compare.js";
import * as game from "./game.js";
import * as inside from "./inside.js";
import { byId } from "./page.js";
import * as write from "./write.js";

const unopened = new Map(Object.entries({ write, inside, game, compare }));
const tabs = [...document.querySelectorAll("[role=tab]")];

function show() {
  const current = tabs.find((tab) => `#${tab.dataset.name}` === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === current);
    tab.tabIndex = tab === current ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== current;
  }
  unopened.get(current.dataset.name)?.open();
  unopened.delete(current.dataset.name);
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
addEventListener("hashchange", show);
show();
