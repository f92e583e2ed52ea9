// Tuning a voice: its progress, the time left, and the loss curve.

import { byId, capitalized, counted, setProgress, setStatus, showError } from "./page.js";
import { ask, refresh, studio, watch } from "./server.js";

const [WIDTH, HEIGHT] = [100, 30]; // of the curve, in its own units
const status = byId("tuning-status");

watch(({ voice, tuning }) => [voice, tuning], show);

byId("tuning-form").onsubmit = (event) => {
  event.preventDefault();
  tell("api/voices/tune", { engine: byId("tuning-engine").value, minutes: byId("minutes").valueAsNumber });
};
byId("stop-tuning").onclick = () => tell("api/voices/stop", {});

async function tell(path, body) {
  try {
    await ask(path, body);
    await refresh();
  } catch (error) {
    showError(status, error);
  }
}

function show() {
  const { voice } = studio;
  byId("tuning").hidden = !voice;
  if (!voice) return;
  const isRunning = Boolean(studio.tuning?.is_running);
  const tuning = isRunning || studio.tuning?.name === voice.name ? studio.tuning : null;
  byId("tuning-name").textContent = `“${tuning?.name ?? voice.name}”`;
  byId("tuning-about").textContent = about(voice);
  byId("tuning-form").hidden = isRunning;
  byId("tuning-progress").hidden = !isRunning;
  byId("tuning-note").textContent = isRunning ? ["tuning", ...timeLeft(tuning)].join(", ") : "";
  drawLosses(tuning?.losses ?? []);
  if (!isRunning) return setStatus(status, tuning?.error ?? tuning?.outcome ?? "", tuning?.error && "error");

  setProgress(byId("tuning-bar"), tuning.fraction);
  byId("stop-tuning").disabled = tuning.is_stopping;
  const doing = [capitalized(tuning.activity), ...timeLeft(tuning)].join(": ");
  setStatus(status, tuning.is_stopping ? "Stopping, and saving what it has learned…" : doing, "busy");
}

function about({ posts, tuned, can_rewrite }) {
  const learned = `It has learned ${counted(posts, "post")}`;
  if (!tuned.includes("transformer")) return `${learned}, but what it writes makes no sense yet. Tuning gives it sense, and lets it work from your notes and drafts.`;
  return `${learned}, and is tuned${can_rewrite ? "" : ", though not for notes and drafts"}. Tuning again goes on from there.`;
}

function timeLeft({ seconds_left: seconds }) {
  if (seconds == null) return [];
  return [seconds < 60 ? "under a minute left" : `about ${counted(Math.round(seconds / 60), "minute")} left`];
}

function drawLosses(points) {
  byId("loss").hidden = !points.length;
  if (!points.length) return;
  const losses = points.map(([, loss]) => loss);
  const [least, most, end] = [Math.min(...losses), Math.max(...losses), points.at(-1)[0]];
  const places = points.map(([seconds, loss]) => `${(WIDTH * seconds) / (end || 1)} ${(HEIGHT * (most - loss)) / (most - least || 1)}`);
  byId("loss").querySelector(".line").setAttribute("d", `M${places.join("L")}`);
  byId("loss").querySelector(".points").setAttribute("d", places.map((place) => `M${place}h0`).join(""));
  byId("loss").querySelector("figcaption").textContent =
    `Loss on posts that it does not learn from: ${losses[0].toFixed(3)} at first, and ${least.toFixed(3)} at best. Lower is better, and the best is kept.`;
}
