// A model's scores on a price chart, the explanation of one day, and its backtest.

function showModel(model, number) {
  const section = document.getElementById(`model-${number}`);
  if (model.equity) {
    const curve = ([name, y]) => ({ x: model.equity.dates, y, name, mode: "lines" });
    const layout = { yaxis: { title: { text: "Value of 1 invested" } } };
    chart(section.querySelector(".equity"), () => [Object.entries(model.equity.curves).map(curve), layout]);
  }
  if (!model.stocks.length) return;
  const [stocks, days] = ["select.stock", "select.day"].map((name) => section.querySelector(name));
  const choose = (ticker, date) => {
    const stock = model.stocks.find((stock) => stock.ticker === ticker), dates = Object.keys(stock.explained).sort();
    date ??= stock.first;
    offer(days, dates);
    [stocks.value, days.value] = [ticker, date];
    const unexplained = section.querySelector(".unexplained");
    unexplained.replaceChildren();
    chart(section.querySelector(".price"), () => scoreFigure(stock, date), ({ x }) => {
      if (x in stock.explained) return choose(ticker, x);
      const how = command(`explain --model ${model.name} --ticker ${ticker} --date ${x}`);
      unexplained.replaceChildren(`This page doesn't explain ${x}. Run `, how, ".");
    });
    showDay(section, model, ticker, date, stock.explained[date]);
  };
  offer(stocks, model.stocks.map((stock) => stock.ticker));
  stocks.onchange = () => choose(stocks.value);
  days.onchange = () => choose(stocks.value, days.value);
  const shortcut = ({ ticker, date, move }) => button(() => choose(ticker, date), `${ticker} ${date} ${signed(100 * move, 1)}%`);
  section.querySelector(".largest").append(...model.largest.map(shortcut));
  stocks.onchange();
}

function scoreFigure(stock, chosen) {
  const dates = Object.keys(stock.explained), paint = (score) => colour(side(score));
  const explained = {
    x: dates, y: dates.map((date) => stock.closes[stock.dates.indexOf(date)]), name: "explained", mode: "markers", hoverinfo: "x",
    marker: { size: 10, color: dates.map((date) => paint(stock.explained[date].score)) },
  };
  const scores = { type: "bar", x: stock.dates, y: stock.scores, yaxis: "y2", hoverinfo: "x+y", marker: { color: stock.scores.map(paint) } };
  return [
    [priceLine(stock.dates, stock.closes), explained, scores],
    {
      showlegend: false,
      uirevision: stock.ticker, // choosing a day keeps the zoom
      xaxis: { type: "date", anchor: "y2" },
      yaxis: { domain: [0.3, 1], title: { text: "Close" } },
      yaxis2: { domain: [0, 0.25], title: { text: "Score" }, nticks: 3 },
      shapes: [{ type: "line", x0: chosen, x1: chosen, yref: "paper", y0: 0, y1: 1, line: { color: colour("ink"), width: 1, dash: "dot" } }],
    },
  ];
}

function showDay(section, model, ticker, date, day) {
  const parts = day.events.map((event) => [event.contribution, ...marked(event.pieces), html("small", {}, event.details.join(" · "))]);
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
  const outcome = day.move === null ? "" : `; the ${model.move_name} was ${signed(100 * day.move, 2)}%`;
  section.querySelector(".parts").replaceChildren(
    html("h3", {}, `${ticker} on ${date}: score ${signed(day.score)}${outcome}`),
    html("table", {}, ...rows),
    ...day.notes.map((note) => html("p", { class: "muted" }, note)),
  );
  const caption = [day.edges.length ? "Solid arrows are the largest events, coloured by their push. Dotted ones are facts." : "No event to draw."];
  if (day.paths_left) caption.push(` ${day.paths_left} more paths are in `, command("explain"), ".");
  showNetwork(section.querySelector(".network"), ticker, day.edges, caption);
}
