// A day's top events as arrows from actor to object, and the graph's facts that join them to the stock.
function eventGraph(ticker, day) {
  const [width, height, shownEvents] = [560, 330, 5];
  const edges = new Map();
  const join = (from, label, to, push) => {
    if (!from || !to || from === to) return;
    const key = JSON.stringify([from, to].sort());
    if (!edges.has(key)) edges.set(key, { from, label, to, push });
  };
  for (const event of day.events.filter((event) => event.action).slice(0, shownEvents)) {
    const [actor, object] = [event.actor_node, event.object_node];
    if (actor && object && actor !== object) join(actor, event.action, object, event.contribution);
    else if (object && !actor) join(event.action, "", object, event.contribution);
    else join(actor, "", `${event.action} ${event.object}`.trim(), event.contribution);
  }
  for (const [head, relation, tail] of day.facts) join(head, relation, tail, null);
  if (!edges.size) return html("p", { class: "muted" }, "No event to draw.");

  const others = [...new Set([...edges.values()].flatMap((edge) => [edge.from, edge.to]))].filter((name) => name !== ticker);
  const places = new Map([[ticker, [width / 2, height / 2]]]);
  others.forEach((name, number) => {
    const angle = (2 * Math.PI * (number + 0.35)) / others.length;
    places.set(name, [width / 2 + (width / 2 - 85) * Math.cos(angle), height / 2 + (height / 2 - 32) * Math.sin(angle)]);
  });

  const short = (text) => (text.length > 26 ? text.slice(0, 25) + "…" : text);
  const largest = Math.max(...day.events.map((event) => Math.abs(event.contribution)), 1e-9);
  const lines = [], labels = [];
  for (const { from, label, to, push } of edges.values()) {
    const [[x1, y1], [x2, y2]] = [places.get(from), places.get(to)];
    const colour = push === null ? "#a7b0bf" : `var(--${side(push)})`;
    const weight = push === null ? { "stroke-dasharray": "4 3" } : { "stroke-width": 1 + (3 * Math.abs(push)) / largest };
    const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    lines.push(
      svg("line", { x1, y1, x2, y2, stroke: colour, ...weight }),
      svg("path", { d: "M-7 0l-11 -6v12z", fill: colour, transform: `translate(${x2} ${y2}) rotate(${turn})` }),
    );
    labels.push(svg("text", { x: (x1 + x2) / 2, y: (y1 + y2) / 2 + 4 }, short(label)));
  }
  for (const [name, [cx, cy]] of places) {
    const own = name === ticker;
    labels.push(
      svg("circle", { cx, cy, r: own ? 9 : 6, fill: own ? "var(--c0)" : "var(--c3)" }),
      svg("text", { class: "name", x: cx, y: cy + (cy > height / 2 ? 21 : -14) }, short(name)),
    );
  }
  const key = "Solid arrows are events, coloured by their push. Dashed arrows are facts of the graph.";
  return html("div", {}, svg("svg", { viewBox: `0 0 ${width} ${height}` }, ...lines, ...labels), html("p", { class: "muted" }, key));
}
