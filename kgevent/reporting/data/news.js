// The types of news over time, and the event study's paths.

function showTypes(section, { period, starts, types }) {
  const select = section.querySelector("select"), coloured = 8;
  const bars = ({ name, counts }, paint) => ({ type: "bar", x: starts, y: counts, name: escaped(name), marker: { color: paint } });
  const figure = () => {
    const chosen = select.selectedIndex ? [types[select.selectedIndex - 1]] : types, rest = chosen.slice(coloured);
    const traces = chosen.slice(0, coloured).map((type) => bars(type));
    const counts = starts.map((_, number) => rest.reduce((sum, type) => sum + type.counts[number], 0));
    if (rest.length) traces.push(bars({ name: `${rest.length} other types`, counts }, colour("other")));
    return [traces, { barmode: "stack", xaxis: { type: "date" }, yaxis: { title: { text: `Events in a ${period}` } } }];
  };
  offer(select, ["all", ...types.map((type) => type.name)]);
  select.onchange = () => chart(section.querySelector(".chart"), figure);
  select.onchange();
}

function showStudy(section, { groups, window: [first, last] }) {
  const boxes = [...section.querySelectorAll("input[type=checkbox]")];
  const path = ({ name, n, path }, number) => {
    const paint = colour(`c${number % 8}`), shared = { x: path.day, mode: "lines", legendgroup: String(number) };
    const edge = { ...shared, line: { width: 0 }, showlegend: false, hoverinfo: "skip" };
    return [
      { ...edge, y: path.low },
      { ...edge, y: path.high, fill: "tonexty", fillcolor: `${paint}26` },
      { ...shared, y: path.car, name: escaped(`${name} (${counted(n)})`), line: { color: paint } },
    ];
  };
  const figure = () => [
    groups.filter((_, number) => boxes[number].checked).flatMap(path),
    {
      showlegend: true,
      xaxis: { title: { text: "Trading days from the news" } },
      yaxis: { title: { text: "Cumulative abnormal return" }, tickformat: "+.1%", hoverformat: "+.2%" },
      shapes: [{ type: "rect", x0: first - 1, x1: last, yref: "paper", y0: 0, y1: 1, layer: "below", line: { width: 0 }, fillcolor: colour("tint") }],
    },
  ];
  section.onchange = () => chart(section.querySelector(".chart"), figure);
  section.onchange();
}
