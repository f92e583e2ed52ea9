// What every tab needs: elements, statuses and requests.

export const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so nothing from the archive or the user is ever parsed as HTML.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setStatus(line, text, state = "") {
  line.textContent = text;
  line.className = `status ${state}`;
}

export function showError(line, error) {
  if (error.name === "AbortError") return;
  const unreachable = error instanceof TypeError;
  setStatus(line, unreachable ? "The studio does not answer. Is writealike serve still running?" : error.message, "error");
}

export async function request(path, body, signal) {
  const sending = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...sending, signal });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const ask = async (path, body, signal) => (await request(path, body, signal)).json();

// Gives a new signal each time, and aborts the one before: only the latest request may change the page.
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
