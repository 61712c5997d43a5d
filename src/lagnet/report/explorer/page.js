// The page's state, and what follows from it. Names enter the page only as text nodes.

const byId = (id) => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("data").textContent), (byte) => byte.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
const FIRST_ROWS = 25, MOST_IN_PANEL = 300, MOST_TAB_STOPS = 60, NARROW = 560;
const state = {
  view: data.views[0], rule: data.views[0].opening, edges: [],
  series: null, sortBy: "q_value", direction: 1, listed: FIRST_ROWS,
};

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const whole = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
function short(x, digits = 3) {
  if (x === null) return "";
  const text = x !== 0 && Math.abs(x) < 1e-4 ? x.toExponential(1) : x.toPrecision(digits);
  return text.replace(/^-/, "−");
}

function rowsOf({ columns }) {
  return columns.source.map((_, k) => {
    const row = {};
    for (const name in columns) row[name] = columns[name][k];
    row.low = row.coefficient - row.critical * row.std_error;
    row.high = row.coefficient + row.critical * row.std_error;
    return row;
  });
}

const rule = () => state.view.rules[state.rule];
const isPartial = () => state.edges.length < rule().count;
const nameButton = (series) =>
  make("button", { className: "plain name", onclick: () => choose(series, true) }, data.names[series]);

// By key: a heading, and how a row's cell is shown. `low` stands for the interval.
const COLUMNS = {
  source: ["Source", (row) => nameButton(row.source)],
  target: ["Target", (row) => nameButton(row.target)],
  coefficient: ["Effect", (row) => short(row.coefficient)],
  low: ["95% interval", (row) => `${short(row.low, 2)} to ${short(row.high, 2)}`],
  t_value: ["t-value", (row) => short(row.t_value)],
  q_value: ["q-value", (row) => short(row.q_value, 2)],
  observations: ["Observations", (row) => whole(row.observations)],
  bounce: ["Could be bounce", (row) => (row.bounce ? "yes" : "no")],
};
const shownColumns = () => Object.keys(COLUMNS).filter((key) => key !== "bounce" || state.view.columns.bounce);
const tableRow = (cells, tag = "td") => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
const cellsOf = (row, keys) => keys.map((key) => COLUMNS[key][1](row));
const smallTable = (headings, rows) =>
  make("div", { className: "scrolls" }, make("table", {},
    make("thead", {}, tableRow(headings, "th")), make("tbody", {}, ...rows.map((row) => tableRow(row)))));

function showRule() {
  const { view } = state, { words, count } = rule();
  view.rows ??= rowsOf(view);
  state.edges = view.rows.filter((row) => (row.rules >> state.rule) & 1);
  state.listed = FIRST_ROWS;
  Object.assign(byId("level"), { max: view.rules.length - 1, value: state.rule });
  byId("level").disabled = view.rules.length === 1;
  byId("level").ariaValueText = byId("rule").textContent = words;
  byId("headline").textContent = `${count ? counted(count, "edge") : "No edge"} at ${words}`;
  byId("empty").textContent = count ? "" : whyEmpty();
  byId("edges").hidden = !count;
  byId("held").textContent = !isPartial() ? "" :
    `This file holds the ${whole(state.edges.length)} most significant of the ${whole(count)} edges.`;
  showBoxes();
  showChoice();
  showTable();
}

function whyEmpty() {
  const { strongest, rules } = state.view;
  if (!strongest) return "No pair of different series could be tested.";
  const looser = rules.find((other) => other.count);
  return [
    "No pair passes this rule. There may still be leads that are too weak for this much data to show.",
    `The strongest pair is ${strongest.source} → ${strongest.target},`,
    `with a q-value of ${short(strongest.q_value, 2)}.`,
    looser ? `Move the level to ${looser.words} to see ${counted(looser.count, "edge")}.` : "",
  ].join(" ");
}

const picture = () => state.view.pictures[rule()[byId("network").clientWidth < NARROW ? "narrow" : "wide"]];

function showBoxes() {
  const { view } = state, shown = picture();
  const bounced = state.rule === view.opening && state.edges.filter((row) => row.bounce).length;
  byId("notes").textContent = [
    `${view.title}: ${counted(view.pairs, "pair")} of ${whole(view.series)} series were tested.`,
    shown && shown.rows.length < rule().count ? `The ${whole(shown.rows.length)} most significant edges are drawn.` : "",
    bounced ? `Bid-ask bounce, which is noise in the prices, could explain ${counted(bounced, "edge")}.` : "",
    ...view.notes,
  ].join(" ");
  byId("frame").hidden = byId("legend").hidden = !shown;
  byId("boxes").replaceChildren(...(shown?.series ?? []).map((series, k) => {
    const [x, y, width, height] = shown.boxes[k];
    const box = make("button", {
      className: shown.leaders[k] ? "leader" : "", title: data.names[series],
      tabIndex: shown.series.length > MOST_TAB_STOPS ? -1 : 0,
      onclick: () => choose(series === state.series ? null : series),
    }, shown.labels[k]);
    box.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;font-size:${height / 1.6}px`;
    return box;
  }));
  if (!shown) return;
  const room = byId("frame").clientWidth, scale = Math.min(room / shown.width, 1.2);
  const margin = (room - scale * shown.width) / 2;
  byId("picture").style.cssText = `width:${shown.width}px;left:${margin}px;scale:${scale}`;
  byId("frame").style.cssText = `height:${scale * shown.height + 8}px;overflow:clip;overflow-clip-margin:6px`;
}

function showArrows() {
  const shown = picture();
  if (!shown) return;
  const rows = shown.rows.map((k) => state.view.rows[k]);
  const touches = (row) => row.source === state.series || row.target === state.series;
  const near = new Set(rows.filter(touches).flatMap((row) => [row.source, row.target]));
  const usual = rows.length > 150 ? 0.6 : 1, faint = rows.length > 150 ? 0.07 : 0.25;
  drawArrows(byId("arrows"), rows.map((row, k) => ({
    path: shown.paths[k], width: shown.widths[k], negative: row.coefficient < 0,
    opacity: !near.size ? usual : touches(row) ? 1 : faint,
  })), shown.width, shown.height);
  shown.series.forEach((series, k) => {
    const box = byId("boxes").children[k];
    box.classList.toggle("aside", near.size > 0 && !near.has(series));
    box.ariaPressed = series === state.series;
  });
}

function showChoice() {
  byId("series").replaceChildren(...(state.series === null ? overview() : oneSeries(state.series)));
  showArrows();
}

function choose(series, moveFocus = false) {
  state.series = series;
  byId("search").value = data.names[series] ?? "";
  showChoice();
  if (moveFocus) byId("series").focus({ preventScroll: true });
  if (series !== null) byId("series").scrollIntoView({ block: "nearest" });
}

function overview() {
  const leads = new Map();
  for (const { source } of state.edges) leads.set(source, (leads.get(source) ?? 0) + 1);
  const top = [...leads].sort((a, b) => b[1] - a[1]).slice(0, 6);
  const rows = top.map(([series, count]) => [nameButton(series), whole(count)]);
  return [
    make("h2", {}, "Choose a series"),
    make("p", { className: "quiet" }, "Click a name or search for one, to see who leads it and whom it leads."),
    ...(rows.length ? [make("h3", {}, "The series that lead most"), smallTable(["Series", "Leads"], rows)] : []),
    ...partialNote(),
  ];
}

const partialNote = () => (isPartial() ? [make("p", { className: "quiet" }, byId("held").textContent)] : []);

function oneSeries(series) {
  const facts = data.facts[series].flatMap(([term, text]) => [make("dt", {}, term), make("dd", {}, text)]);
  const clear = make("button", { className: "plain quiet", onclick: () => choose(null, true) }, "Clear");
  const head = [make("div", { className: "bar" }, make("h2", {}, data.names[series]), clear), make("dl", {}, ...facts)];
  if (!state.view.members.includes(data.names[series])) {
    return [...head, make("p", {}, "This series is not in this network, so it was not tested.")];
  }
  const among = isPartial() ? " in this file" : "";
  const side = (title, own, other) => {
    const edges = state.edges.filter((row) => row[own] === series);
    const keys = [other, "coefficient", "low", "q_value"];
    const rows = edges.slice(0, MOST_IN_PANEL).map((row) => cellsOf(row, keys));
    const cut = rows.length < edges.length ? ` (the first ${rows.length} are listed)` : "";
    return make("div", { id: `${other}s` },
      make("h3", {}, `${title} ${edges.length ? whole(edges.length) : "no"} series${among}${cut}`),
      rows.length ? smallTable(keys.map((key) => COLUMNS[key][0]), rows) : "");
  };
  return [...head, side("Leads", "source", "target"), side("Is led by", "target", "source"), ...partialNote()];
}

function search(text, submitted) {
  const wanted = text.trim().toLowerCase(), lower = data.names.map((name) => name.toLowerCase());
  if (!wanted) return choose(null);
  const exact = data.names.includes(text) ? data.names.indexOf(text) : lower.indexOf(wanted);
  const alike = [...lower.keys()].filter((series) => lower[series].includes(wanted));
  if (submitted && (exact >= 0 || alike.length === 1)) return choose(exact >= 0 ? exact : alike[0]);
  state.series = exact >= 0 ? exact : null;
  if (exact >= 0) return showChoice();
  byId("series").replaceChildren(
    make("h2", {}, `${alike.length ? "Names with" : "No name has"} “${text.trim()}”`),
    ...alike.slice(0, 12).map((series) => make("div", {}, nameButton(series))));
  showArrows();
}

function sortedEdges() {
  const { sortBy, direction } = state, alphabet = new Intl.Collator("en", { numeric: true });
  const order = sortBy === "source" || sortBy === "target"
    ? (a, b) => alphabet.compare(data.names[a], data.names[b])
    : (a, b) => a - b;
  return [...state.edges].sort((a, b) => direction * order(a[sortBy], b[sortBy]));
}

function showTable() {
  const keys = shownColumns(), rows = sortedEdges().slice(0, state.listed);
  byId("edges").querySelector("tbody").replaceChildren(...rows.map((row) => tableRow(cellsOf(row, keys))));
  byId("edges").querySelectorAll("th").forEach((heading, k) => {
    heading.hidden = k >= keys.length;
    heading.ariaSort = keys[k] !== state.sortBy ? "none" : state.direction > 0 ? "ascending" : "descending";
  });
  byId("more").hidden = rows.length === state.edges.length;
  byId("more").textContent = `Show more (${whole(rows.length)} of ${whole(state.edges.length)} shown)`;
}

function sortBy(key) {
  Object.assign(state, { direction: state.sortBy === key ? -state.direction : 1, sortBy: key });
  showTable();
}

function download() {
  const keys = Object.keys(state.view.columns).filter((key) => key !== "rules" && key !== "critical");
  const quoted = (series) => `"${data.csvNames[series].replaceAll('"', '""')}"`;
  const cell = (row, key) => (key === "source" || key === "target" ? quoted(row[key]) : row[key]);
  const lines = [keys, ...sortedEdges().map((row) => keys.map((key) => cell(row, key)))];
  const file = new Blob(lines.map((line) => `${line.join()}\n`), { type: "text/csv;charset=utf-8" });
  make("a", { href: URL.createObjectURL(file), download: "edges.csv" }).click();
}

function showNoise() {
  const noise = data.noise[byId("classical").selectedIndex];
  byId("noise").hidden = !noise;
  if (!noise) return;
  const { observed, example, counts } = noise;
  byId("verdict").textContent =
    `The original paper's classical test finds ${counted(observed.count, "edge")}. In ${counted(counts.length, "market")} ` +
    `of noise, which keep this one's volatility and correlation but have no lead between series, it finds ` +
    `${whole(noise.mean)} on average, and from ${whole(noise.low)} to ${whole(noise.high)} in 95% of them. ` +
    `The p-value of the observed count is ${short(noise.p, 2)}.`;
  const thinned = observed.side < noise.series ? ` Of ${whole(noise.series)} series, ${observed.side} are shown.` : "";
  byId("dots").textContent =
    `A dot is an edge. In each picture the series that lead most are at the top and on the left.${thinned}`;
  const captions = {
    observed: `Observed: ${counted(observed.count, "edge")}`,
    example: `One market of noise: ${counted(example.count, "edge")}`,
    counts: "Every market of noise",
  };
  for (const id in captions) byId(id).previousElementSibling.textContent = captions[id];
  drawDots(byId("observed"), observed, POSITIVE);
  drawDots(byId("example"), example, INK);
  drawCounts(byId("counts"), counts, observed.count);
}

function start() {
  byId("app").hidden = false;
  byId("view").append(...data.views.map((view) => make("option", {}, view.title)));
  byId("classical").append(...data.noise.map((noise) => make("option", {}, noise.title)));
  byId("names").append(...data.names.map((value) => make("option", { value })));
  byId("edges").querySelector("thead tr").append(...Object.entries(COLUMNS).map(([key, [heading]]) =>
    make("th", { scope: "col" }, make("button", { className: "plain", onclick: () => sortBy(key) }, heading))));

  byId("view").onchange = (event) => {
    const view = data.views[event.target.selectedIndex];
    const same = view.rules.findIndex(({ words }) => words === rule().words);
    Object.assign(state, { view, rule: same < 0 ? view.opening : same });
    showRule();
  };
  byId("level").oninput = (event) => {
    state.rule = event.target.valueAsNumber;
    showRule();
  };
  byId("search").oninput = (event) => search(event.target.value, false);
  byId("find").onsubmit = (event) => {
    event.preventDefault();
    search(byId("search").value, true);
  };
  byId("more").onclick = () => {
    state.listed += 200;
    showTable();
  };
  byId("download").onclick = download;
  byId("classical").onchange = showNoise;
  document.onkeydown = (event) => {
    if (event.key === "Escape") choose(null);
  };
  let width = innerWidth; // a phone changes the height as it scrolls
  window.onresize = () => {
    if (width === innerWidth) return;
    width = innerWidth;
    showBoxes();
    showArrows();
    showNoise();
  };
  showRule();
  showNoise();
}

start();
