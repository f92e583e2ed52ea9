// A piece's blocks on the page. Each is edited in place, as the Markdown that it is.

import { byId, element } from "./page.js";

const TAGS = { title: "h1", heading: "h2", quote: "blockquote", markup: "pre" };
const sheet = byId("sheet");

export const isBeingEdited = () => sheet.contains(document.activeElement);
export const proseElements = () => [...sheet.querySelectorAll(".block:not(.markup-block) > .text")];

// Without `onEdit` nothing can be changed. `onRedo` is told how much of the Markdown comes before the paragraph.
export function draw(typeset, { beside, marksChanges, onEdit, onRedo }) {
  const blocks = typeset.map((block) => ({ ...block }));

  function row(block, at) {
    const text = element(TAGS[block.kind] ?? "p", { className: block.kind === "subtitle" ? "text subtitle" : "text" });
    const fill = () => text.replaceChildren(...(marksChanges && block.after ? marked(block.after, "ins") : [block.text || block.source]));
    const made = element("div", { className: `block ${block.kind}-block` }, text);
    fill();
    if (beside && block.before) made.prepend(element("p", { className: "before" }, ...marked(block.before, "del")));
    if (onEdit) makeEditable(text, block, fill, (isFirstChange) => onEdit(join(blocks), isFirstChange));
    if (onRedo && block.paragraph) {
      const onclick = () => onRedo(join(blocks.slice(0, at)).length);
      made.append(element("button", { className: "redo", title: "Redo this paragraph", ariaLabel: `Redo paragraph ${block.paragraph}`, onclick }, "↻"));
    }
    return made;
  }

  sheet.replaceChildren(...blocks.map(row));
}

export function showWorkOn(at) {
  sheet.children[at].ariaBusy = true;
}

function makeEditable(text, block, fill, onEdit) {
  const typeset = block.source;
  let isFirstChange;
  text.contentEditable = "plaintext-only";
  text.onfocus = () => {
    isFirstChange = true;
    if (text.textContent !== block.source) text.textContent = block.source;
  };
  text.onblur = () => block.source === typeset && document.activeElement !== text && fill();
  text.oninput = () => {
    block.source = text.innerText.trimEnd();
    onEdit(isFirstChange);
    isFirstChange = false;
  };
  text.onkeydown = (event) => {
    if (event.key === "Escape") text.blur();
    // In Markdown a new paragraph takes a blank line, and the key itself gives the other break.
    const splits = event.key === "Enter" && !event.shiftKey && !event.isComposing && !["item", "markup"].includes(block.kind);
    if (splits) document.execCommand("insertLineBreak");
  };
}

// A block that was emptied leaves only as much space as its neighbours need.
function join(blocks) {
  const add = (text, { source, gap }) => (source ? text + source + gap : !text || text.endsWith(gap) ? text : text.trimEnd() + gap);
  return blocks.reduce(add, "");
}

function marked(stretches, tag) {
  return stretches.flatMap(([text, isChanged]) => (isChanged ? [text.match(/^\s*/)[0], element(tag, {}, text.trimStart())] : [text]));
}
