// Plotly, in the page's colours. A chart is drawn when it comes near the screen, so that the page opens at once.

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Plotly reads some tags in every text that it is given.
const escaped = (text) => html("i", {}, text).innerHTML;
const tooltip = (...lines) =>
  lines.flatMap((line) => line.match(/\S.{0,38}(?=\s|$)|\S{1,39}/gs) ?? []).slice(0, 8).map(escaped).join("<br>");

const charts = new Map(); // node -> how to make its figure, and what a click on a point does
const nearScreen = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "300px" },
);

// `figure` gives [traces, layout].
function chart(node, figure, onclick) {
  charts.set(node, { figure, onclick });
  if (node.data) draw(node);
  else nearScreen.observe(node);
}

function draw(node) {
  nearScreen.unobserve(node);
  const { figure, onclick } = charts.get(node);
  const [traces, own] = figure();
  const layout = {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: colour("muted"), family: "system-ui, sans-serif", size: 12 },
    colorway: [0, 1, 2, 3, 4, 5, 6, 7].map((number) => colour(`c${number}`)),
    margin: { l: 8, r: 8, t: 28, b: 8 },
    legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom" },
    hovermode: "closest",
    hoverlabel: { align: "left", bgcolor: colour("paper"), font: { color: colour("ink") } },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: colour("muted"), activecolor: colour("ink") },
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // a finger must be able to scroll the page
    ...own,
  };
  for (const axis of ["xaxis", "yaxis", "yaxis2"]) {
    layout[axis] = { automargin: true, gridcolor: colour("line"), zerolinecolor: colour("other"), ...own[axis] };
  }
  const modeBarButtons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];
  Plotly.react(node, traces, layout, { responsive: true, displaylogo: false, modeBarButtons });
  node.removeAllListeners("plotly_click");
  if (onclick) node.on("plotly_click", ({ points }) => onclick(points[0]));
}

matchMedia("(prefers-color-scheme: dark)").onchange = () => [...charts.keys()].filter((node) => node.data).forEach(draw);

const priceLine = (dates, closes) => ({
  x: dates, y: closes, name: "adjusted close", mode: "lines", line: { color: colour("c3"), width: 1.3 }, hoverinfo: "x+y",
});
