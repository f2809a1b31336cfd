// Charts, drawn by Plotly once they are on the page. It is large, so it loads with the first of them.
const BLUE = "#1f5fa8", ORANGE = "#d9731a", GREY = "#9aa4b1";
const PALETTE = [BLUE, ORANGE, "#2e8b6b", "#8a5cb8", "#c2416b", "#5b6675"];
const undrawn = [];

// Plotly reads some HTML in its labels.
const escaped = (label) => String(label ?? "").replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

function chart(traces, { x = {}, y = {}, height = 300, ...layout } = {}) {
  const holder = h("div", { className: "chart", style: `height:${height}px` });
  const axis = ({ title, ...rest }) => ({
    title: { text: title, standoff: 8 }, automargin: true, fixedrange: true, gridcolor: "#eef1f4", zerolinecolor: "#aab3bf", ...rest,
  });
  undrawn.push([holder, traces, {
    font: { family: getComputedStyle(document.body).fontFamily, color: "#1b2430" },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    colorway: PALETTE,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: axis(x),
    yaxis: axis(y),
    ...layout,
  }]);
  return holder;
}

async function drawCharts() {
  if (undrawn.length) await loadScript("plotly.min");
  const due = undrawn.splice(0).filter(([holder]) => holder.isConnected);
  await Promise.all(due.map((each) => Plotly.newPlot(...each, { displayModeBar: false, responsive: true })));
}

function calibrationChart(traces, title) {
  const diagonal = { x: [0, 1], y: [0, 1], mode: "lines", line: { color: GREY, width: 1 }, hoverinfo: "skip", showlegend: false };
  const share = { range: [0, 1], tickformat: ".0%" };
  return chart([diagonal, ...traces], { x: { title, ...share }, y: { title: "How often it happened", ...share }, height: 340, colorway: [GREY, ...PALETTE] });
}
