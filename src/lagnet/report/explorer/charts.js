// What plotly.js draws. It reads markup in any text that it is given, so it is given no name.

const POSITIVE = "#0072B2", NEGATIVE = "#D55E00", INK = "#1F3345";
const STILL = { staticPlot: true };
const FONT = { family: "system-ui, sans-serif", size: 12, color: INK };

// The shaft and the head of an arrow whose path is given by its ends and its middle.
function arrowShape([x0, y0, xm, ym, x1, y1], head) {
  const through = (a, m, b, t) => a + t * (b - a) + 4 * t * (1 - t) * (m - (a + b) / 2);
  const at = (t) => [through(x0, xm, x1, t), through(y0, ym, y1, t)];
  const end = Math.max(1 - (0.7 * head) / Math.hypot(x1 - x0, y1 - y0), 0.01);
  const shaft = Array.from({ length: 9 }, (_, k) => at((end * k) / 8));
  const [x, y] = shaft.at(-1);
  const back = Math.atan2(y - y1, x - x1);
  const corner = (turn, far) => [x1 + far * Math.cos(back + turn), y1 + far * Math.sin(back + turn)];
  return { shaft, head: [[x1, y1], corner(0.4, head), corner(0, 0.8 * head), corner(-0.4, head), [x1, y1]] };
}

// Arrows that look alike share a trace, since each trace costs time.
function drawArrows(element, arrows, width, height) {
  const groups = new Map();
  for (const arrow of arrows) {
    const stroke = Math.max(Math.round(2 * arrow.width) / 2, 0.5);
    const key = [arrow.opacity, stroke, arrow.negative].join();
    if (!groups.has(key)) groups.set(key, { ...arrow, stroke, shapes: [] });
    groups.get(key).shapes.push(arrowShape(arrow.path, 5.5 + 1.8 * stroke));
  }
  const faintFirst = [...groups.values()].sort((a, b) => a.opacity - b.opacity || a.stroke - b.stroke);
  const traces = faintFirst.flatMap(({ negative, opacity, stroke, shapes }) => {
    const color = negative ? NEGATIVE : POSITIVE;
    const trace = (part) => {
      const points = shapes.flatMap((shape) => [...shape[part], [null, null]]);
      return { x: points.map(([x]) => x), y: points.map(([, y]) => y), mode: "lines", opacity };
    };
    return [
      { ...trace("shaft"), line: { color, width: stroke, dash: negative ? "6px,3px" : "solid" } },
      { ...trace("head"), line: { width: 0, simplify: false }, fill: "toself", fillcolor: color },
    ];
  });
  Plotly.react(element, traces, {
    width, height: Math.max(height, 10), showlegend: false, margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false, range: [0, width] },
    yaxis: { visible: false, range: [height, 0] },
  }, STILL);
}

function smallChart(element, across, down) {
  const width = element.clientWidth;
  const axis = (text) => ({ title: { text, standoff: 6 }, showgrid: false, zeroline: false });
  return {
    width, height: Math.min(width, 360), font: FONT, showlegend: false,
    margin: { l: 40, r: 10, t: 8, b: 44 }, xaxis: axis(across), yaxis: axis(down),
  };
}

function drawDots(element, { bits, side }, color) {
  const bytes = atob(bits), places = [...Array(side).keys()];
  const bit = (k) => (bytes.charCodeAt(k >> 3) >> (7 - (k & 7))) & 1;
  const z = places.map((row) => places.map((column) => bit(row * side + column)));
  const layout = smallChart(element, "Target", "Source");
  const bare = { showticklabels: false, ticks: "" };
  Object.assign(layout.xaxis, bare);
  Object.assign(layout.yaxis, bare, { autorange: "reversed" });
  const colorscale = [[0, "#F1F4F7"], [1, color]];
  Plotly.react(element, [{ type: "heatmap", z, zmin: 0, zmax: 1, colorscale, showscale: false }], layout, STILL);
}

function drawCounts(element, counts, observed) {
  const layout = smallChart(element, "Edges", "Markets of noise");
  const low = Math.min(observed, ...counts), high = Math.max(observed, ...counts);
  const size = Math.floor((high - low) / 24) + 1;
  layout.xaxis.range = [low - 2 * size, high + 2 * size];
  const mark = { x0: observed, x1: observed, y0: 0, y1: 1, yref: "paper" };
  layout.shapes = [{ type: "line", ...mark, line: { color: POSITIVE, width: 2 } }];
  const side = observed > (low + high) / 2 ? "right" : "left";
  const label = { text: "Observed", showarrow: false, font: { color: POSITIVE } };
  layout.annotations = [{ ...label, x: observed, y: 1, yref: "paper", xanchor: side }];
  const xbins = { start: low - 0.5, size };
  Plotly.react(element, [{ type: "histogram", x: counts, xbins, marker: { color: "#9AA7B3" } }], layout, STILL);
}

