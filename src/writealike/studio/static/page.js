// What every tab needs to build its part of the page.

export const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so nothing from the archive or the user is ever parsed as HTML.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const fillList = (list, lines) => list.replaceChildren(...lines.map((line) => element("li", {}, line)));
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

export function setStatus(line, text, state = "") {
  if (line.textContent !== text) line.textContent = text; // or a screen reader would say it again
  line.className = `status ${state}`;
}

export function showError(line, error) {
  if (error.name !== "AbortError") setStatus(line, error.message, "error");
}

// With no share, the bar only shows that something goes on.
export function setProgress(bar, share) {
  if (share == null) bar.removeAttribute("value");
  else bar.value = share;
}

export function fillEngines(select, voice) {
  select.replaceChildren(...Object.keys(voice.temperatures).map((engine) => new Option(engine)));
  select.value = voice.default;
}
