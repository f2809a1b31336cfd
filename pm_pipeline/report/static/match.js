// The list of matches, and one match.
const loadMatches = async () => (await loadTables("matches")).matches;
const scoreline = (match) => `${match.home_team} ${match.home_goals}–${match.away_goals} ${match.away_team}`;

function matchTable(matches, page) {
  const linked = (_, match) => link(address("match", match.match_id), scoreline(match));
  return table(matches, [number("date", "Date", String), text("home_team", "Match", { show: linked }), text("league", "Competition", WIDE)], { page });
}

async function matchesPage() {
  const matches = await loadMatches(), results = h("div"), box = remembered(searchBox("search", "Club, competition or date", "Find a match"), "", draw);

  function draw() {
    const found = search(box.value, matches, (match) => `${scoreline(match)} ${match.league} ${match.date}`);
    fill(results, found.length ? matchTable(found, 50) : lead("No match fits."));
  }

  draw();
  return [h("h1", {}, "Matches"), lead(`The ${whole(matches.length)} matches in the ${core.fit.window_days} days before the rating date.`), row(box), results];
}

async function matchPage(id) {
  const match = (await loadMatches()).find((each) => each.match_id === id);
  if (!match) return null;
  const { chances, events, shots, stints } = await loadDetail("matches", match.key);
  const pair = (name, format) => (_, row) => `${format(row[`home_${name}`])}–${format(row[`away_${name}`])}`;
  return [
    h("h1", {}, clubLink(match.home_team_id, match.home_team), ` ${match.home_goals}–${match.away_goals} `, clubLink(match.away_team_id, match.away_team)),
    lead(`${match.league} · ${match.date}`),
    section("Chance of each result", "For two average teams, given the score, the time and any red cards. Each thin line starts a new stint, and stoppage time is drawn within each half's last minute.", chancesChart(match, chances, events, stints)),
    shots.length > 0 && section("Shots", "A larger mark was a better chance, and a star was a goal.", shotMap(match, shots)),
    columns(
      events.length > 0 && section("Events", "Goals, dismissals and substitutions.", table(events, [number("clock", "Minute", (_, event) => `${event.minute}′`),
        text("what", "What", { show: (what, event) => [h("span", { className: what === "Red card" ? "tag dear" : "" }, what), h("span", { className: "aside below" }, match[`${event.side}_team`])] }), text("name", "Who")])),
      section("Stints", "Spells with the same players on the pitch. The swing is in expected points, toward the home side.", table(stints, [
        number("start_clock", "From", (start, row) => (start ? `${row.start_minute}′` : "Kick-off")), number("minutes", "Minutes", whole), number("home_goals", "Goals", pair("goals", String)),
        number("home_xg", "xG", pair("xg", fixed(2))), number("xp_change", "Swing", signed(2))])),
    ),
  ];
}

function chancesChart(match, chances, events, stints) {
  const area = (name, y, fillcolor) => ({ x: pluck(chances, "clock"), y, name: escaped(name), stackgroup: "all", fillcolor, line: { width: 0 }, mode: "lines" });
  const marks = (name, kinds, marker) => {
    const rows = events.filter((event) => kinds.includes(event.what));
    return { name, x: pluck(rows, "clock"), y: rows.map((event) => (event.side === "home" ? -0.05 : 1.05)), mode: "markers", marker: { size: 11, ...marker },
      cliponaxis: false, hoverinfo: "text", text: rows.map((event) => escaped(`${event.what} ${event.minute}′ ${event.name ?? ""}`)) };
  };
  const shapes = stints.slice(1).map(({ start_clock: x }) => ({ type: "line", x0: x, x1: x, y0: 0, y1: 1, line: { color: "#fff", width: 1 } }));
  return chart([
    area(match.home_team, pluck(chances, "p_home"), "#6f9fd3"),
    area("Draw", pluck(chances, "p_draw"), "#d9dee4"),
    area(match.away_team, chances.map((row) => Math.max(1 - row.p_home - row.p_draw, 0)), "#eeab72"),
    marks("Goal", ["Goal", "Own goal"], { color: "#1b2430" }),
    marks("Red card", ["Red card"], { color: "#d0212b", symbol: "square" }),
  ], { x: { title: "Minute", dtick: 15, range: [0, stints.at(-1).end_clock], showgrid: false, zeroline: false },
    y: { tickformat: ".0%", range: [-0.1, 1.1], dtick: 0.25, showgrid: false, zeroline: false }, shapes, height: 360 });
}

function shotMap(match, shots) {
  const side = (name, color) => {
    const own = shots.filter((shot) => shot.side === name), turn = (value) => (name === "home" ? value : 1 - value);
    const total = own.reduce((sum, shot) => sum + shot.xg, 0), size = innerWidth < 760 ? 20 : 34;
    return { x: own.map((shot) => 105 * turn(shot.x)), y: own.map((shot) => 68 * (1 - turn(shot.y))), mode: "markers", hoverinfo: "text",
      name: escaped(`${match[`${name}_team`]}, ${fixed(2)(total)} xG`),
      text: own.map((shot) => escaped(`${shot.minute}′ ${shot.name ?? ""}, xG ${fixed(2)(shot.xg)}`)),
      marker: { color, opacity: 0.7, size: own.map((shot) => 4 + size * Math.sqrt(shot.xg)), symbol: own.map((shot) => (shot.is_goal ? "star" : "circle")) } };
  };
  const line = (type, x0, x1, halfWidth) => ({ type, x0, x1, y0: 34 - halfWidth, y1: 34 + halfWidth, layer: "below", line: { color: "#c3cad4", width: 1 } });
  const boxes = [[105, 34], [52.5, 34], [16.5, 20.16], [5.5, 9.16], [-1.5, 3.66]].flatMap(([depth, half]) => [line("rect", 0, depth, half), line("rect", 105, 105 - depth, half)]);
  return chart([side("home", BLUE), side("away", ORANGE)], { x: { visible: false, range: [-3, 108], constrain: "domain", constraintoward: "left" },
    y: { visible: false, range: [-1, 69], scaleanchor: "x", constrain: "domain" }, shapes: [...boxes, line("circle", 43.35, 61.65, 9.15)], height: innerWidth < 760 ? 290 : 480 });
}
