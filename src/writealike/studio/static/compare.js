// The Compare tab.

import { byId, request, setStatus, showError } from "./page.js";

export async function open() {
  const status = byId("compare-status");
  setStatus(status, "Judging every engine on articles that it has not seen. With a neural engine this takes up to two minutes.", "busy");
  try {
    byId("report").srcdoc = await (await request("report")).text();
    byId("report").hidden = false;
    setStatus(status, "");
  } catch (error) {
    showError(status, error);
  }
}
