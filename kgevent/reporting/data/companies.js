// One company at a time: its events on its price chart, and its neighbours in the graph.

const EFFECTS = [[1, "good", "up", "triangle-up"], [-1, "bad", "down", "triangle-down"], [0, "neither", "c0", "circle"]];
const typeOf = (event) => event.type || "untyped";

function showCompanies(section, { dates, shown }) {
  const [which, type, effect, search] = [".company", ".type", ".effect", "input"].map((name) => section.querySelector(name));
  const filter = () => {
    const company = shown[which.selectedIndex], matches = matcher(search.value);
    const events = company.events.filter((event) =>
      (!type.selectedIndex || typeOf(event) === type.value) &&
      (!effect.selectedIndex || (event.effect ?? 0) === EFFECTS[effect.selectedIndex - 1][0]) &&
      matches(event.headline));
    showTimeline(section, company, dates, events);
  };
  offer(which, shown.map((company) => `${company.ticker}: ${company.name}`));
  offer(effect, ["any", ...EFFECTS.map(([, name]) => name)]);
  type.onchange = effect.onchange = search.oninput = filter;
  which.onchange = () => {
    const company = shown[which.selectedIndex];
    offer(type, ["all", ...[...new Set(company.events.map(typeOf))].sort()]);
    filter();
    const caption = company.edges.length < company.fact_count
      ? [`The ${company.edges.length} most reported of ${counted(company.fact_count)} facts. `, command("kb query"), " has them all."]
      : [company.edges.length ? "" : "The graph has no fact about this company."];
    showNetwork(section.querySelector(".network"), company.ticker, company.edges, caption);
  };
  which.onchange();
}

function showTimeline(section, company, dates, events) {
  const details = (event) => [event.date, typeOf(event), event.role, event.status !== "stated" && event.status].filter(Boolean).join(" · ");
  const rows = new Map(events.map((event) => {
    const [, word, paint] = EFFECTS.find(([value]) => value === (event.effect ?? 0));
    const note = event.effect ? [" · ", html("span", { class: paint }, word)] : [];
    return [event, html("li", { tabindex: -1 }, event.headline, html("small", {}, details(event), ...note))];
  }).reverse());
  section.querySelector(".timeline").replaceChildren(...rows.values());
  const sampled = company.events.length < company.event_count
    ? [` They are a sample of ${counted(company.event_count)}, with every rare type whole. `, command(`events --ticker ${company.ticker}`), " lists them all."]
    : [];
  section.querySelector(".count").replaceChildren(`${events.length} of ${company.events.length} events match.`, ...sampled);

  // An event stands at the last close by its date. With no prices, each type has a row.
  const known = dates.map((date, day) => [date, company.closes[day]]).filter(([, close]) => close);
  const height = (event) => (known.length ? (known.findLast(([date]) => date <= event.date) ?? known[0])[1] : escaped(typeOf(event)));
  const points = ([value, name, paint, symbol]) => {
    const own = events.filter((event) => event.date && (event.effect ?? 0) === value);
    return {
      x: own.map((event) => event.date), y: own.map(height), customdata: own.map((event) => events.indexOf(event)),
      name, mode: "markers", marker: { color: colour(paint), symbol, size: value ? 9 : 6 },
      hoverinfo: "text", hovertext: own.map((event) => tooltip(event.headline, details(event))),
    };
  };
  const figure = () => [
    [...(known.length ? [priceLine(dates, company.closes)] : []), ...EFFECTS.map(points).reverse()],
    { showlegend: true, xaxis: { type: "date" }, yaxis: { type: known.length ? "linear" : "category" } },
  ];
  chart(section.querySelector(".price"), figure, (point) => rows.get(events[point.customdata])?.focus());
}
