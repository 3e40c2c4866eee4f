// A sample of the events, each in a cell of its own, near those with like vectors.

function showMaps(section, maps, { grid, types, points }) {
  const [which, colouring, search] = [".which", ".colour", "input"].map((name) => section.querySelector(name));
  const drawing = section.querySelector(".chart"), listed = 20;
  const rows = points.map((_, row) => row), map = () => maps[which.selectedIndex];
  const item = (row) => html("li", {}, button(() => choose(row), ...marked(points[row].pieces)));
  let chosen = null, found = rows;

  const figure = () => {
    const byType = colouring.value === "type";
    const groups = byType ? types.map((type, number) => [type, `c${number}`]) : [["up", "up"], ["down", "down"]];
    const groupOf = (point) => (byType ? point.type : point.direction && side(point.direction));
    const size = Math.min(7.5, drawing.clientWidth / grid[0] - 0.5), isFound = new Set(found);
    const dots = (name, own, marker) => ({
      x: own.map((row) => map().cells[row][0]), y: own.map((row) => map().cells[row][1]), customdata: own,
      name: escaped(name), mode: "markers", marker: { size, opacity: own.map((row) => (isFound.has(row) ? 1 : 0.12)), ...marker },
      hoverinfo: "text", hovertext: own.map((row) => tooltip(plain(points[row].pieces))),
    });
    const traces = groups.map(([name, paint]) => dots(name, rows.filter((row) => groupOf(points[row]) === name), { color: colour(paint) }));
    const rest = rows.filter((row) => !groups.some(([name]) => groupOf(points[row]) === name));
    traces.push(dots(byType ? "other or no type" : "no direction", rest, { color: colour("other") }));
    if (chosen !== null) {
      const ring = { symbol: "circle-open", size: size + 8, opacity: 1, color: colour("ink") };
      traces.push(dots("chosen, and its nearest", [chosen, ...map().nearest[chosen]], ring));
    }
    return [traces, { uirevision: map().name, xaxis: { visible: false }, yaxis: { visible: false } }];
  };
  const redraw = () => {
    chart(drawing, figure, (point) => choose(point.customdata));
    if (chosen === null) return;
    const nearest = html("ol", {}, ...map().nearest[chosen].map(item));
    section.querySelector(".chosen").replaceChildren(html("p", {}, ...marked(points[chosen].pieces)), html("h3", {}, "Nearest in the sample"), nearest);
  };
  const choose = (row) => {
    chosen = row;
    redraw();
    section.querySelector(".chosen").focus({ preventScroll: true });
  };
  search.oninput = () => {
    const matches = matcher(search.value), isAsked = Boolean(search.value.trim());
    found = rows.filter((row) => matches(`${plain(points[row].pieces)} ${points[row].names} ${points[row].type}`));
    const count = `${counted(found.length)} of the ${counted(rows.length)} sampled events match${found.length > listed ? `; here are the first ${listed}` : ""}. `;
    section.querySelector(".count").replaceChildren(...(isAsked ? [count, command("similar"), " searches the whole run."] : []));
    section.querySelector(".found").replaceChildren(...(isAsked ? found.slice(0, listed).map(item) : []));
    redraw();
  };
  offer(which, maps.map((map) => `${map.name} (${map.dim} dimensions)`));
  which.onchange = colouring.onchange = redraw;
  redraw();
}
