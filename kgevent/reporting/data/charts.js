"use strict";

// Strings among `children` become text nodes, so nothing from the news is ever parsed as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const signed = (value, digits = 3) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
const side = (value) => (value < 0 ? "down" : "up");
const marked = (pieces) => pieces.map(([slot, words]) => (slot ? html("mark", { class: slot }, words) : words));
const offer = (select, labels) => select.replaceChildren(...labels.map((label) => new Option(label, label)));

// Lines over dates. Returns the drawing, and the functions that place a date's position and a value on it.
function lineChart(dates, curves, width, height, footer = 0) {
  const values = curves.flat();
  const low = Math.min(...values), span = Math.max(...values) - low || 1;
  const x = (position) => 52 + (position / Math.max(dates.length - 1, 1)) * (width - 64);
  const y = (value) => 12 + (1 - (value - low) / span) * (height - footer - 40);
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img" });
  for (let step = 0; step <= 4; step++) {
    const value = low + (span * step) / 4, position = Math.round(((dates.length - 1) * step) / 4);
    const anchor = { 0: "start", 4: "end" }[step] ?? "middle";
    drawing.append(
      svg("line", { x1: x(0), x2: width - 12, y1: y(value), y2: y(value), stroke: "var(--line)" }),
      svg("text", { x: 44, y: y(value) + 4, "text-anchor": "end" }, value.toFixed(value < 1000 ? 2 : 0)),
      svg("text", { x: x(position), y: height - 6, "text-anchor": anchor }, dates[position]),
    );
  }
  curves.forEach((curve, number) => {
    const points = curve.map((value, position) => `${x(position)},${y(value)}`).join(" ");
    drawing.append(svg("polyline", { points, fill: "none", stroke: `var(--c${number})`, "stroke-width": 1.7 }));
  });
  return { drawing, x, y };
}

function pointerIn(drawing, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
}

function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}
