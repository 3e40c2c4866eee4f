// Numbered arrows around one company, and a list that spells each one out.
// An edge has from, label and to, and may have a note and a push.

function showNetwork(node, centre, edges, caption) {
  const ring = [...new Set(edges.flatMap((edge) => [edge.from, edge.to]))].filter((name) => name !== centre);
  const places = new Map(ring.map((name, number) => {
    const angle = (2 * Math.PI * (number + 0.25)) / (ring.length | 1); // an odd number, so that no arrow crosses the centre
    return [name, [Math.sin(angle), Math.cos(angle)]];
  })).set(centre, [0, 0]);
  const drawing = node.querySelector(".chart"), hidden = { visible: false, range: [-1.45, 1.45] };
  drawing.hidden = !edges.length;
  chart(drawing, () => [
    [...edges.map((edge, number) => arrow(edge, number, edges, places)), nodes(places, centre)],
    { showlegend: false, xaxis: hidden, yaxis: { ...hidden, range: [-1.25, 1.25] } },
  ]);
  const item = (edge) => html("li", {}, `${edge.from} `, html("b", {}, edge.label), ` ${edge.to}`, html("small", {}, edge.note ?? ""));
  node.querySelector("ol").replaceChildren(...edges.map(item));
  node.querySelector("p").replaceChildren(...caption);
}

function arrow(edge, number, edges, places) {
  // Edges between the same two nodes bow apart, and one that joins a node to itself is a loop.
  const pair = (one) => JSON.stringify([one.from, one.to].sort());
  const twins = edges.filter((other) => pair(other) === pair(edge));
  const [[x1, y1], [x2, y2]] = [places.get(edge.from), places.get(edge.to)];
  const bow = 0.2 * (twins.indexOf(edge) - (twins.length - 1) / 2) * (edge.from < edge.to ? 1 : -1);
  const middle = 0.5 + 0.15 * (Math.hypot(x2, y2) - Math.hypot(x1, y1)); // the number stands clear of the centre
  const share = edge.from === edge.to ? 0.25 : 0, paint = colour(edge.push === undefined ? "c3" : side(edge.push));
  return {
    x: [x1, x1 + middle * (x2 - x1) - bow * (y2 - y1) + share, x2],
    y: [y1, y1 + middle * (y2 - y1) + bow * (x2 - x1) + share, y2],
    meta: { from: edge.from, to: edge.to },
    mode: "lines+markers+text",
    line: { shape: "spline", color: paint, width: 1.5, dash: edge.fact ? "dot" : "solid" },
    marker: {
      symbol: ["circle", "circle", "arrow"], size: [0, 18, 11], standoff: [0, 0, places.get(edge.to).some(Boolean) ? 7 : 24], angleref: "previous",
      color: [paint, colour("paper"), paint], line: { color: paint, width: 1 }, opacity: 1,
    },
    text: ["", String(number + 1), ""],
    textfont: { color: colour("ink"), size: 11 },
    hoverinfo: ["skip", "text", "skip"],
    hovertext: tooltip(`${edge.from} ${edge.label} ${edge.to}`, edge.note ?? ""),
  };
}

function nodes(places, centre) {
  const names = [...places.keys()], lines = (name) => (name.match(/\S.{0,11}(?=\s|$)|\S{1,12}/g) ?? []);
  const short = (name) => lines(name).slice(0, 2).map(escaped).join("<br>") + (lines(name).length > 2 ? "…" : "");
  return {
    x: names.map((name) => places.get(name)[0]),
    y: names.map((name) => places.get(name)[1]),
    mode: "markers+text",
    cliponaxis: false,
    marker: { size: names.map((name) => (name === centre ? 46 : 12)), opacity: 1, color: names.map((name) => colour(name === centre ? "actor" : "other")) },
    text: names.map(short),
    textposition: names.map((name) => (name === centre ? "middle center" : places.get(name)[1] < 0 ? "bottom center" : "top center")),
    textfont: { color: colour("ink"), size: 11 },
    hoverinfo: "text",
    hovertext: names.map((name) => tooltip(name)),
  };
}
