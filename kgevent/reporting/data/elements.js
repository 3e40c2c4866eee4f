"use strict";

// Strings among `children` become text nodes, so nothing from the news is ever parsed as markup.
function html(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function button(onclick, ...children) {
  return Object.assign(html("button", { type: "button" }, ...children), { onclick });
}

const counted = (number) => number.toLocaleString("en");
const signed = (value, digits = 3) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
const side = (value) => (value < 0 ? "down" : "up");
const marked = (pieces) => pieces.map(([slot, words]) => (slot ? html("mark", { class: slot }, words) : words));
const plain = (pieces) => pieces.map(([, words]) => words).join("");
const offer = (select, labels) => select.replaceChildren(...labels.map((label) => new Option(label, label)));
const command = (text) => html("code", {}, `kgevent ${text}`);

// Whether a text has each word of the query, in any order and whatever its punctuation.
function matcher(query) {
  const words = query.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
