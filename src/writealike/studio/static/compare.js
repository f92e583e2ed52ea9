// The Compare tab.

import { byId, setProgress, setStatus, showError } from "./page.js";
import { follow, latestOnly } from "./server.js";

const status = byId("compare-status");
const newSignal = latestOnly();

export async function open() {
  const signal = newSignal();
  setRunning(true);
  setProgress(byId("compare-bar"), null);
  setStatus(status, "Getting ready. With a tuned engine this takes a few minutes.", "busy");
  try {
    for await (const { activity, done, page } of follow("api/voices/compare", {}, signal)) {
      if (page) return showReport(page);
      setProgress(byId("compare-bar"), done);
      setStatus(status, `${activity}…`, "busy");
    }
  } catch (error) {
    showError(status, error);
    if (!signal.aborted) setRunning(false);
  }
}

byId("compare-again").onclick = open;
byId("stop-comparing").onclick = () => {
  newSignal();
  setRunning(false);
  setStatus(status, "Stopped.");
};

function setRunning(isRunning) {
  byId("report").hidden = true;
  byId("comparing").hidden = false;
  byId("compare-again").hidden = isRunning;
  byId("stop-comparing").hidden = byId("compare-bar").hidden = !isRunning;
}

function showReport(page) {
  byId("report").srcdoc = page;
  byId("report").hidden = false;
  byId("comparing").hidden = true;
}
