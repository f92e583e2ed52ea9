// The list of voices, to switch between.

import { byId, element, fillList, setStatus, showError } from "./page.js";
import { ask, refresh, studio, watch } from "./server.js";

const status = byId("voices-status");

watch(({ folder, voices, voice }) => [folder, voices, voice?.key], list);

function list() {
  const button = ({ key, name }) => element("button", { ariaCurrent: key === studio.voice?.key, onclick: () => choose(key) }, name);
  fillList(byId("voices"), studio.voices.map(button));
  byId("folder").textContent = studio.folder;
  setStatus(status, studio.voices.length ? "" : "None yet.");
}

async function choose(voice) {
  try {
    await ask("api/voices/switch", { voice });
    await refresh();
  } catch (error) {
    showError(status, error);
  }
}
