function partsTable(ticker, date, day) {
  const parts = day.events.map((event) => {
    const attention = Object.entries(event.attention).map(([name, weight]) => `${name} attention ${weight}`);
    const role = event.role === "other" ? `news of ${event.ticker}` : `${event.ticker} as ${event.role}`;
    return [event.contribution, ...marked(event.pieces), html("small", {}, [event.date, role, ...attention].join(" · "))];
  });
  if (day.rest.count) parts.push([day.rest.contribution, `${day.rest.count} smaller contributions`]);
  if (day.price) parts.push([day.price, "Recent prices"]);
  parts.push([day.baseline, "Baseline: the score with no news"]);
  const largest = Math.max(...parts.map(([value]) => Math.abs(value)), 1e-9);
  const rows = parts.map(([value, ...words]) => {
    const share = (50 * Math.abs(value)) / largest;
    const bar = html("i", { style: `width:${share}%;margin-left:${value < 0 ? 50 - share : 50}%` });
    const cells = [html("td", { class: `n ${side(value)}` }, signed(value)), html("td", { class: `push ${side(value)}` }, bar)];
    return html("tr", {}, ...cells, html("td", {}, ...words));
  });
  const outcome = day.move === null ? "" : `; the move was ${signed(100 * day.move, 2)}%`;
  return [html("h3", {}, `${ticker} on ${date}: score ${signed(day.score)}${outcome}`), html("table", {}, ...rows)];
}

function showStock(section, stock) {
  const [height, footer] = [230, 44], axis = height - 22 - footer / 2;
  const { drawing, x, y } = lineChart(stock.dates, [stock.closes], 1150, height, footer);
  const cursor = svg("line", { y1: 4, y2: height - 20, stroke: "var(--ink)", "stroke-dasharray": "3 3" });
  const boldest = Math.max(...stock.scores.map(Math.abs), 1e-9), barWidth = Math.min(6, 800 / stock.dates.length);
  drawing.append(cursor, svg("text", { x: 44, y: axis + 4, "text-anchor": "end" }, "score"));
  stock.scores.forEach((score, position) => {
    const paint = `var(--${side(score)})`, tip = axis - (score / boldest) * (footer / 2 - 2);
    drawing.append(svg("line", { x1: x(position), x2: x(position), y1: axis, y2: tip, stroke: paint, "stroke-width": barWidth }));
    if (stock.dates[position] in stock.explained) {
      drawing.append(svg("circle", { cx: x(position), cy: y(stock.closes[position]), r: 4, fill: paint, stroke: "#fff" }));
    }
  });
  section.querySelector(".price").replaceChildren(drawing);

  const select = section.querySelector("select.day"), dates = Object.keys(stock.explained).sort();
  const place = (date) => x(stock.dates.indexOf(date));
  const choose = (date) => {
    select.value = date;
    filled(cursor, { x1: place(date), x2: place(date) }, []);
    section.querySelector(".parts").replaceChildren(...partsTable(stock.ticker, date, stock.explained[date]));
    section.querySelector(".graph").replaceChildren(eventGraph(stock.ticker, stock.explained[date]));
  };
  offer(select, dates);
  select.onchange = () => choose(select.value);
  drawing.onclick = (event) => choose(nearest(dates, (date) => Math.abs(place(date) - pointerIn(drawing, event).x)));
  choose(nearest(dates, (date) => -Math.abs(stock.explained[date].score)));
}

function showModel(model, number) {
  const section = document.getElementById(`model-${number}`);
  if (model.equity) {
    section.querySelector(".equity").append(lineChart(model.equity.dates, model.equity.curves, 560, 220).drawing);
  }
  if (!model.stocks.length) return;
  const select = section.querySelector("select.stock");
  offer(select, model.stocks.map((stock) => stock.ticker));
  select.onchange = () => showStock(section, model.stocks[select.selectedIndex]);
  select.onchange();
}

function showMaps(maps) {
  const section = document.getElementById("vectors"), [width, height] = [1150, 480];
  const [which, colouring, search] = [".which", ".colour", "input"].map((selector) => section.querySelector(selector));
  const place = (point) => [10 + point.x * (width - 20), 10 + point.y * (height - 20)];
  const draw = () => {
    const map = maps[which.selectedIndex], byVerb = colouring.value === "verb", query = search.value.toLowerCase();
    const colours = new Map(byVerb ? map.verbs.map((verb, n) => [verb, `var(--c${n})`]) : [["up", "var(--up)"], ["down", "var(--down)"]]);
    const found = map.points.filter((point) => point.pieces.map(([, words]) => words).join("").toLowerCase().includes(query));
    const dot = (point, opacity) => {
      const [cx, cy] = place(point), group = byVerb ? point.verb : point.direction && side(point.direction);
      return svg("circle", { cx, cy, r: 3.5, opacity, fill: colours.get(group) ?? "#b9c1cd" });
    };
    const faint = query ? map.points.map((point) => dot(point, 0.12)) : [];
    const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}` }, ...faint, ...found.map((point) => dot(point, 0.85)));
    const ring = drawing.appendChild(svg("circle", { r: 0, fill: "none", stroke: "var(--ink)", "stroke-width": 2 }));
    drawing.onpointermove = (event) => {
      if (!found.length) return;
      const pointer = pointerIn(drawing, event);
      const point = nearest(found, (point) => Math.hypot(place(point)[0] - pointer.x, place(point)[1] - pointer.y));
      filled(ring, { cx: place(point)[0], cy: place(point)[1], r: 6 }, []);
      section.querySelector(".pointed").replaceChildren(...marked(point.pieces));
    };
    section.querySelector(".map").replaceChildren(drawing);
    const swatch = ([name, colour]) => html("span", {}, html("i", { class: "swatch", style: `background:${colour}` }), name);
    section.querySelector(".legend").replaceChildren(...[...colours].map(swatch));
  };
  offer(which, maps.map((map) => `${map.name} (${map.dim} dimensions)`));
  which.onchange = colouring.onchange = search.oninput = draw;
  draw();
}

const charts = JSON.parse(document.getElementById("charts").textContent);
charts.models.forEach(showModel);
if (charts.maps.length) showMaps(charts.maps);
